# shellcheck shell=bash
# place_patch BOARD PATCH: puts it in the flash of `dev`, where tests/patches/carrier.c looks.
place_patch() {
    local size
    size=$(stat -c %s "$2")
    {
        printf '%b' "$(printf '\\x%02x' $((size & 255)) $((size >> 8 & 255)) $((size >> 16)) 0)"
        cat "$2"
    } | dd of=dev/flash.img bs=64K oflag=seek_bytes conv=notrunc status=none \
        seek=$(($(region "$1" 'secondary slot' offset) + $(region "$1" 'secondary slot' size) / 2))
}
