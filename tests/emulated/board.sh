# shellcheck shell=bash
# Makes a test script run on the board that $PQBOOT_BOARD names, by default qemu-virt.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

board=${PQBOOT_BOARD:-qemu-virt}

# on BOARD: whether that is the board under test.
on() {
    [ "$board" = "$1" ]
}

# built FOLDER: where the build put the board's programs of that kind.
built() {
    if on qemu-virt; then echo "$PQBOOT_BUILD/$1"; else echo "$PQBOOT_BUILD/$1/$board"; fi
}

# number NAME: a number of the board's memory map. qemu-virt64 lists only where it differs.
number() {
    local maps=("$PQBOOT_SOURCE/ports/$board/map.h" "$PQBOOT_SOURCE/ports/qemu-virt/map.h")
    echo $(($(sed -n "s/^#define [A-Z0-9]*_$1 \(0x[0-9A-F]*\).*/\1/p" "${maps[@]}" | sed 1!d)))
}

# Signs for and provisions that board, under either hand-off.
pqboot() {
    local options=()
    if ! on qemu-virt; then
        case $1 in
        sign) options=(--board "$board") ;;
        provision) options=(--board "$board" --accept-risk) ;;
        esac
    fi
    "$PQBOOT" "$@" "${options[@]}"
}
