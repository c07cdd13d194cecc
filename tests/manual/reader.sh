# shellcheck shell=bash
# Follows a page as its reader would, with an installation of this build.
#
# Each line of a block marked `sh` is a command. In one marked `console`, commands start with `$ `, and
# the lines after each must be among what it prints, in order; `…` stands for any text. A comment just
# before a block may say `file: NAME`, to save it, or `not run: REASON`.
# shellcheck source=tests/sdk/project.sh
. "$PQBOOT_SOURCE/tests/sdk/project.sh"

unset -f pqboot
PATH=$prefix/bin:$PATH
cp -r "$PQBOOT_SOURCE/integrations/cmake/example" "$prefix/share/pqboot"
printed=$scratch/printed
coap=coap://127.0.0.1:5683 http=http://127.0.0.1:8080

# Hides spacing, measured amounts and ports, which may differ from the page's.
blur() {
    sed -E 's/[0-9.]+ (bytes|%|instructions|ms|mJ)/N \1/g; s/(127.0.0.1):[0-9]+/\1/; s/ +/ /g; s/^ //'
}

# serve COMMAND: runs it in the background, on free ports of the loopback address.
serve() {
    local command
    command=$(sed -E 's/ --listen [^ ]+//; s/ --http [^ ]+/ --http 127.0.0.1:0/' <<<"${1% &}")
    eval "exec $command --listen 127.0.0.1:0" >"$scratch/server" 2>&1 &
    server=$!
    trap 'kill "$server" && wait "$server"' EXIT
    until grep -qs coap:// "$scratch/server"; do
        kill -0 "$server" || fail "$1: $(cat "$scratch/server")"
        sleep 0.05
    done
    mv "$scratch/server" "$printed"
    coap=$(grep -o 'coap://.*' "$printed")
    http=$(grep -o 'http://.*' "$printed" || true)
}

# type_in COMMAND: it must succeed. Its output is left in `unread`.
type_in() {
    local command=${1//\/usr\/local/$prefix}
    command=${command//coap:\/\/127.0.0.1:5683/$coap}
    command=${command//http:\/\/127.0.0.1:8080/$http}
    echo "\$ $1"
    rm -f "$printed"
    if [[ $command == 'pqboot serve '* ]]; then
        serve "$command"
    else
        eval "$command" >"$printed" 2>&1 </dev/null || fail "it failed: $(cat "$printed")"
    fi
    mapfile -t unread < <(blur <"$printed")
}

# was_printed LINE: finds it in `unread`, and drops what came before.
was_printed() {
    local pattern i
    pattern=$(blur <<<"$1" | sed 's/[][*?\\]/\\&/g; s/…/*/g')
    for i in "${!unread[@]}"; do
        # shellcheck disable=SC2053 # it is a pattern
        if [[ ${unread[i]} == $pattern ]]; then
            unread=("${unread[@]:i+1}")
            return
        fi
    done
    fail "it did not print '$1', but: $(cat "$printed")"
}

# follow_block LANGUAGE FILE
follow_block() {
    local line command=
    while IFS= read -r line <&4; do
        if [ "$1" = console ] && [ -z "$command" ] && [[ $line != '$ '* ]]; then
            [ "$line" = … ] || was_printed "$line"
        elif [[ $line == *\\ || $line == *'&&' ]]; then
            command+=${line%\\}
        else
            command+=$line
            type_in "${command#\$ }"
            command=
        fi
    done 4< <(grep -v '^#\|^$' "$2")
}

# follow PAGE
follow() {
    local line comment='' language block=$scratch/block
    while IFS= read -r line <&3; do
        if [[ $line == '```'* ]]; then
            language=${line#'```'}
            while IFS= read -r line <&3 && [ "$line" != '```' ]; do
                printf '%s\n' "$line"
            done >"$block"
            case $comment:$language in
            'not run: '*) ;;
            'file: '*) cp "$block" "${comment#file: }" ;;
            :sh | :console) follow_block "$language" "$block" ;;
            :) ! grep -E '^(\$|pqboot) ' "$block" || fail "$1 has commands in an unmarked block" ;;
            esac
        fi
        comment=
        if [[ $line =~ ^'<!-- '(.*)' -->'$ ]]; then
            comment=${BASH_REMATCH[1]}
        fi
    done 3<"$PQBOOT_SOURCE/$1"
}

# prepare_and_follow PAGE: a function before_NAME makes the files that the page NAME takes for granted.
prepare_and_follow() {
    local prepare
    prepare=before_$(basename "$1" .md)
    if [ "$(type -t "$prepare")" = function ]; then
        "$prepare"
    fi
    follow "$1"
}

examples=$PQBOOT_BUILD/examples

# signed VERSION FILE [OPTION]...
signed() {
    mkdir -p "$(dirname "$2")"
    expect 0 pqboot sign --keys keys --version "$1" "${@:3}" app.elf "$2"
}

with_keys() {
    cp -r "$keys" keys
    cp "$examples/sensor.elf" app.elf
}

in_a_checkout() {
    with_keys
    ln -s "$PQBOOT_BUILD" build
}
