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

# ram_address NAME: where the board's RAM has its `start`, or its `application`, `shared` or
# `hidden` part. The bootloader's part comes first.
ram_address() {
    "$PQBOOT" layout --board "$board" --json | jq -e --arg name "$1" '.ram[$name]'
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
