# shellcheck shell=bash
# Shared by the tests that run real firmware in QEMU.
# shellcheck source=tests/emulated/board.sh
. "$PQBOOT_SOURCE/tests/emulated/board.sh"

examples=$(built examples)
apps=$(built tests/apps)
export apps
keys=$scratch/keys
primary=$(region "$board" 'primary slot' offset)
journal=$(region "$board" journal offset)
journal_size=$(region "$board" journal size)
export ram_limit=$((16 * 1024))

pqboot keygen --root 128s --spare-root "$keys" >/dev/null

# sign VERSION IN OUT [OPTION]...
sign() {
    expect 0 pqboot sign --keys "$keys" --version "$1" "${@:2}"
}

# padded APPLICATION SIZE OUT: the application, followed by bytes that are not all alike.
padded() {
    cp "$1" "$3"
    seq 1 "$2" >>"$3"
    truncate --size "$2" "$3"
}

# bundle POLICY: the path of a bundle, which is signed only once.
bundle() {
    local path=$scratch/$1.bundle
    [ -f "$path" ] || pqboot bundle --keys "$keys" --policy "$1" "$path" >/dev/null
    echo "$path"
}

# new_device POLICY IMAGE: the device `dev`, after its first boot.
new_device() {
    rm -rf dev
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle "$1")" --image "$2" dev
    boots '.admission and .mode == null'
}

# device_that_starts PROGRAM: the device `dev`, with that binary in its bootloader's place.
device_that_starts() {
    local holder=dev/flash.img
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --image "$v1" dev
    [ ! -f dev/rom.img ] || holder=dev/rom.img
    dd if="$1" of=$holder bs=64K conv=notrunc status=none
}

# boots FILTER [OPTION]...: `dev` runs to its end, and the filter is true of its last reset.
boots() {
    expect 0 pqboot run dev --json "${@:2}"
    expect_json ".booted and ($1)"
}

# refuses REASON [OPTION]...
refuses() {
    expect 1 pqboot run dev --json "${@:2}"
    expect_json "(.booted | not) and .version == null and .reason == \"$1\""
}

# write_flash OFFSET: copies standard input into the flash of `dev`.
write_flash() {
    dd of=dev/flash.img bs=64K seek="$1" oflag=seek_bytes conv=notrunc status=none
}

# overwrite_primary IMAGE
overwrite_primary() {
    write_flash "$primary" <"$1"
}

erase_journal() {
    head -c "$journal_size" /dev/zero | tr '\0' '\377' | write_flash "$journal"
}

v1=$scratch/v1.img
pqboot sign --keys "$keys" --version 1.0.0 "$examples/hello.bin" "$v1" >/dev/null
