#!/usr/bin/env bash
# The manual agrees with itself and with the headers.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

test_every_reason_is_listed_as_the_header_defines_it() {
    printf '%s\n' '#include "pqboot/reason.h"' '#define ROW(s, number, name, text) @number name text' \
        'PQB_REASONS(ROW)' | cc -E -P -I "$PQBOOT_SOURCE/include" - | tr '@' '\n' |
        sed -n 's/^\(0x....\) "\(.*\)" "\(.*\)" *$/| \1 | \2 | \u\3. |/p' |
        LC_ALL=C sort >wanted
    grep -q image-absent wanted
    tr -d '`' <"$PQBOOT_SOURCE/docs/reference/reasons.md" | grep '^| 0x' | diff wanted -
}

mapfile -t pages < <(find "$PQBOOT_SOURCE/docs" -name '*.md' | sort)

# prose PAGE: without its blocks of code.
prose() {
    awk '/^```/ { code = !code; next } !code' "$1"
}

# anchors PAGE: what may follow the '#' of a link to it.
anchors() {
    prose "$1" | sed -n '/^#\+ /{s/^#* //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p}'
}

test_every_link_leads_somewhere() {
    local page link target
    for page in "$PQBOOT_SOURCE"/*.md "${pages[@]}"; do
        while read -r link; do
            target=${link%%#*}
            target=${page%/*}/${target:-${page##*/}}
            [ -e "$target" ] || fail "$page links to $link"
            if [[ $link == *'#'* ]]; then
                anchors "$target" >found
                grep -qxF -- "${link#*#}" found || fail "$page links to $link"
            fi
        done < <(prose "$page" | grep -oP '\]\(\K(?!https?:)[^)]+')
    done
}

test_the_index_has_every_page() {
    local index=$PQBOOT_SOURCE/docs/README.md page
    for page in "${pages[@]}"; do
        [ "$page" = "$index" ] || grep -qF "](${page#"$PQBOOT_SOURCE"/docs/})" "$index" ||
            fail "the index lacks $page"
    done
}

test_every_page_that_the_sources_name_exists() {
    local page
    (cd "$PQBOOT_SOURCE" && git grep -ohP '\bdocs/[\w/-]+\.md') >named || skip "it needs a git checkout"
    while read -r page; do
        [ -e "$PQBOOT_SOURCE/$page" ] || fail "there is no $page"
    done < <(sort -u named)
}

# examples PAGE: writes each block of C to a file. One that defines no function becomes a function's body.
examples() {
    awk -v page="$1" '
        /^```c$/ { inside = 1; start = NR; top = text = ""; whole = 0; next }
        inside && /^```$/ {
            inside = 0
            printf "%s%s\n#line %d \"%s\"\n%s%s\n", top, whole ? "" : "void example(void) {", start + 1, page,
                text, whole ? "" : "}" > ("example-" start ".c")
        }
        inside && /^#include/ { top = top $0 "\n"; $0 = "" }
        inside && /^(int|void|static) [^=]*\) \{/ { whole = 1 }
        inside { text = text $0 "\n" }
    ' "$1"
}

test_the_c_examples_compile() {
    local page compiled=0
    cp "$PQBOOT_SOURCE/examples/port/"{drivers.h,board.ini} .
    printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' \
        "include(\"$PQBOOT_SOURCE/integrations/cmake/board_header.cmake\")" \
        'pqb_board_header(board.ini board_description.h)' >header.cmake
    cmake -P header.cmake
    for page in "${pages[@]}"; do
        # Its blocks are the headers' own declarations.
        [[ $page != */c-api.md ]] || continue
        examples "$page"
        compgen -G 'example-*.c' >/dev/null || continue
        riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 --specs=picolibc.specs -std=c11 -fsyntax-only \
            -Wall -Werror -Wno-unused-variable -Wno-return-type -I "$PQBOOT_SOURCE/include" \
            -iquote "$PQBOOT_SOURCE" -include tests/manual/example_context.h example-*.c
        rm example-*.c
        compiled=$((compiled + 1))
    done
    [ "$compiled" -gt 5 ] || fail "only $compiled pages had examples"
}

run_tests
