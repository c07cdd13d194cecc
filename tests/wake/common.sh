# shellcheck shell=bash
# What the tests of wake programs share.
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

# shellcheck disable=SC2034 # the scripts use it
programs=$(built tests/wake)
# shellcheck disable=SC2034 # and this
hidden=$(($(ram_address hidden) - $(ram_address start)))
place=$(($(ram_address shared) - $(ram_address start) + 8192 + 40))

# asleep HANDOFF PROGRAM [POLICY]: `dev`, whose logger has slept into that wake program.
asleep() {
    rm -rf dev app.img
    sign 1.0.0 "$examples/logger.elf" app.img --wake "$2"
    expect 0 pqboot provision --keys "$keys" --bundle "$(bundle "${3:-default}")" --image app.img \
        --handoff "$1" dev
    boots '.program == "application" and .ending == "sleep"'
}

# wakes PROGRAM [OPTION]...: a wake of `dev` starts that one first.
wakes() {
    expect 0 pqboot run dev --warm --json "${@:2}"
    expect_resets ".[0].program == \"$1\""
}

# expect_resets FILTER: the jq filter is true of the list of the last run's resets.
expect_resets() {
    jq -es "$1" out >/dev/null || fail "not true: $1, of $(cat out)"
}

# put_ram OFFSET: copies standard input into the RAM of `dev`.
put_ram() {
    dd of=dev/ram.bin bs=4K seek="$1" oflag=seek_bytes conv=notrunc status=none
}

# put_word INDEX VALUE: in what pqb_app_place() gives.
put_word() {
    printf '%b' "$(printf '\\x%02x' $(($2 & 255)) $(($2 >> 8 & 255)) $(($2 >> 16 & 255)) $(($2 >> 24)))" |
        put_ram $((place + 4 * $1))
}

# The journal and all of the RAM, which is all that a wake and the boot after it can change.
save_device() {
    cp dev/ram.bin saved.ram
    dd if=dev/flash.img of=saved.journal bs=32K iflag=skip_bytes,count_bytes skip="$journal" \
        count="$journal_size" status=none
}

restore_device() {
    put_ram 0 <saved.ram
    write_flash "$journal" <saved.journal
}
