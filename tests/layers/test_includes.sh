#!/usr/bin/env bash
# Includes point the way that allowed.txt says, and no folders include each other in a circle.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

allowed=$(realpath "$(dirname "$0")/allowed.txt")

# includes ROOT: a line for each include of the product, with the file and the header that it names.
includes() {
    local file header path
    (cd "$1" && grep -rIo '^ *# *include *["<][^">]*' arch client firmware host include integrations \
        lib ports) | sed 's/:.*["<]/ /' | while read -r file header; do
        for path in "${file%/*}/$header" "$header" "include/$header"; do
            [ -f "$1/$path" ] || continue
            [[ $path != *../* ]] || path=$(realpath --relative-to="$1" "$1/$path")
            echo "$file $path"
            break
        done
    done
}

# forbidden: those of the includes on standard input that allowed.txt does not allow.
forbidden() {
    awk 'function within(path, folder) { return index(path, folder "/") == 1 }
        NR == FNR { if (NF && !/^#/) allowed[$1] = $0 " include"; next }
        {
            rule = ""
            for (folder in allowed) if (within($1, folder) && length(folder) > length(rule)) rule = folder
            for (i = split(allowed[rule], folders); i > 0; i--) if (within($2, folders[i])) next
            print $1 " includes " $2
        }' "$allowed" -
}

# order_folders: fails, and names the folders, if the includes on standard input form a cycle.
order_folders() {
    sed -E 's,/[^/ ]*( |$),\1,g' | sort -u | tsort
}

includes "$PQBOOT_SOURCE" >"$scratch/includes"

test_every_include_points_down() {
    grep -qx 'lib/format/image.c lib/format/image.h' "$scratch/includes"
    forbidden <"$scratch/includes" >found
    [ ! -s found ] || fail "$(cat found)"
}

test_no_folders_form_a_cycle() {
    expect 0 order_folders <"$scratch/includes"
}

test_a_wrong_include_is_found_however_it_is_spelt() {
    mkdir -p tree/{arch,client,firmware,host/base,include,integrations,lib,ports/a}
    touch tree/ports/a/map.h
    printf '#include %s\n' '"ports/a/map.h"' '<ports/a/map.h>' '"../../ports/a/map.h"' '<stdio.h>' \
        >tree/host/base/file.c
    [ "$(includes tree | forbidden | grep -cx 'host/base/file.c includes ports/a/map.h')" -eq 3 ]
}

test_a_cycle_is_found() {
    printf '%s\n' 'lib/a/x.c lib/b/y.h' 'lib/b/y.c lib/c/z.h' >chain
    expect 0 order_folders <chain
    echo 'lib/c/z.c lib/a/x.h' >>chain
    expect 1 order_folders <chain
}

run_tests
