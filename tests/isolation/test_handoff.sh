#!/usr/bin/env bash
# What the bootloader leaves behind at each hand-off, and when it refuses to hand off.
# shellcheck source=tests/isolation/common.sh
. "$PQBOOT_SOURCE/tests/isolation/common.sh"

# Leaves a request for evidence, with a nonce of 32 bytes, in the mailbox of a device.
ask_evidence() {
    printf 'PQM1\2\0\0\0\0\0\0\0\0\0\0\0\40\0\0\0%032d' 7 |
        dd of="$1/ram.bin" bs=1 seek=$((mailbox - $(ram_address start))) conv=notrunc status=none
}

# readable DEVICE HANDOFF: the RAM that an application can read, which has first-look's registers.
readable() {
    local start
    start=$(ram_address "$([ "$2" = locked ] && echo start || echo application)")
    ram "$1" "$start" $(($(ram_address hidden) - start))
}

# Two devices differ only in their secrets, so nothing that is the same on both can depend on one.
expect_no_secret() {
    local name
    for name in device twin; do
        readable "$name" "$1" >"$name.ram"
        expect 0 "$PQBOOT_BUILD/tests/find_secret" "$name.secret" "$name.ram"
    done
    [ "$(ram_number $(($(ram_address application) + 4)) 4)" -eq 0 ] || fail "a register is not zero"
    # Only the count of instructions and the answer, a signed token, may differ.
    local start=$(($(ram_address hidden) - $(stat -c %s device.ram)))
    { cmp -l device.ram twin.ram || true; } | awk -v count=$(($(ram_address application) - start)) \
        -v first=$((mailbox - start)) -v size=$mailbox_size \
        '!($1 > count && $1 <= count + 4) && !($1 > first && $1 <= first + size) { print; bad = 1 }
         END { exit bad }' || fail "readable RAM depends on the secret"
}

run_both() {
    expect 0 pqboot run twin "$@"
    run 0 "$@"
}

leaves_no_secret() {
    sign "$programs/first-look.bin" 1.0.0
    provision "$1"
    provision "$1" app.img twin
    head -c 32 device/fuses.img >device.secret
    head -c 32 twin/fuses.img >twin.secret
    expect 1 "$PQBOOT_BUILD/tests/find_secret" device.secret device.secret
    run_both
    expect_json '.admission'
    expect_no_secret "$1"
    run_both --battery 5
    expect_json '.mode == "sealed"'
    expect_no_secret "$1"
    ask_evidence device
    ask_evidence twin
    run_both --warm
    [ "$(ram device $mailbox 4)" = PQA1 ] || fail "the mailbox was not answered"
    [ "$(ram_number $((mailbox + 16)) 4)" -gt 2420 ] || fail "the answer holds no signature"
    expect_no_secret "$1"
}

test_no_readable_ram_or_register_depends_on_the_secret() {
    under_each_handoff leaves_no_secret
}

# The emulator fills this RAM before a reset, as an interrupted service would with its secrets.
test_locked_wipes_even_the_ram_that_this_boot_did_not_use() {
    provision locked "$scratch/hello.img"
    run 0
    local size
    size=$(($(ram_address application) - $(ram_address start)))
    # This board's harness keeps its own notes in the last bytes.
    ! on qemu-sifive-u || size=$((size - 256))
    cmp <(ram device "$(ram_address start)" "$size") <(head -c "$size" /dev/zero)
}

test_the_reported_count_is_what_the_first_instruction_reads() {
    sign "$programs/first-look.bin" 1.0.0
    provision locked
    run 0
    expect_json ".instructions == $(ram_number "$(ram_address application)" 4)"
}

# The count includes the fences that only such a core runs.
test_the_reported_count_holds_on_a_core_with_s_mode() {
    only_when on qemu-virt
    extend_qemu -cpu sifive-u34
    test_the_reported_count_is_what_the_first_instruction_reads
}

test_an_unknown_handoff_in_the_fuses_stops_the_boot() {
    provision monitor "$scratch/hello.img"
    flip_byte device/fuses.img 171
    run 1
    expect_boots 'first | (.booted | not) and .reason == "board-pmp"'
}

test_provision_records_the_handoff() {
    provision Monitor "$scratch/hello.img"
    jq -e '.handoff == "monitor"' device/device.json >/dev/null
    expect_error 2 "--handoff: 'open' is not locked or monitor" provision open "$scratch/hello.img" other
    sed -i 's/"monitor"/"open"/' device/device.json
    expect_error 2 "device.json: unknown hand-off 'open'" pqboot run device
}

run_tests
