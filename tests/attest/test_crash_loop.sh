#!/usr/bin/env bash
# Real faults, as the application and evidence tell of them.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

keys=$scratch/keys
crasher=$PQBOOT_BUILD/tests/apps/crasher.elf
pqboot keygen "$keys" >/dev/null

# device_with VERSION HANDOFF
device_with() {
    rm -rf device
    expect 0 pqboot sign --keys "$keys" --version "$1" "$crasher" app.img
    expect 0 pqboot provision --keys "$keys" --image app.img --handoff "$2" device
}

test_evidence_names_the_instruction_under_both_handoffs() {
    pc=$(riscv64-unknown-elf-nm "$crasher" | awk '$3 == "crash" {print "0x" $1}')
    for handoff in locked monitor; do
        device_with 1.0.0 $handoff
        expect 1 pqboot run device
        grep -q '^crasher: 2 faults' out
        expect 0 pqboot attest device --json
        expect_json ".faults == {count: 3, cause: \"store-access\", address: \"$pc\"}"
        expect 0 pqboot attest device
        grep -qx "  faults     3 in a row; the last at $pc: cannot store" out
    done
}

test_an_application_that_gives_up_is_put_to_sleep_after_eight_times() {
    device_with 1.1.0 monitor
    expect 1 pqboot run device
    expect 1 pqboot run device --warm
    expect 0 pqboot run device --warm
    grep -q '^  faults  8 in a row, so it sleeps' out
    grep -q '^crasher: 7 faults' out
    [ "$(grep -c '^crasher' out)" -eq 2 ]
    expect 0 pqboot attest device --json
    expect_json '.faults.count == 8 and .faults.cause == "call"'
}

test_an_application_falls_back_and_its_sleep_ends_the_row() {
    device_with 1.2.0 locked
    expect 0 pqboot run device
    grep -q '^crasher: 2 faults' out
    expect 0 pqboot run device --warm
    grep -q '^crasher: 0 faults' out
}

run_tests
