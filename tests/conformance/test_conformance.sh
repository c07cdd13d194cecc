#!/usr/bin/env bash
# Runs the conformance suite in the place of a device's bootloader.
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

suite=$PQBOOT_BUILD/tests/conformance/$board/conformance.bin

test_the_port_conforms() {
    device_that_starts "$suite"
    expect 0 pqboot run dev --json --timeout 60
    cat err
    expect_json '.ending == "sleep"'
    expect 0 pqboot run dev --json --warm
    cat err
    grep -qx 'conformance: [1-9][0-9]* passed, 0 failed' err
}

test_the_suite_notices_blank_fuses_and_lost_retention() {
    device_that_starts "$suite"
    head -c 32 /dev/zero | dd of=dev/fuses.img conv=notrunc status=none
    expect 0 pqboot run dev --json --timeout 60
    grep -qx 'FAILED: the secret is not blank' err
    flip_byte dev/ram.bin $(($(ram_address hidden) - $(ram_address start) + 511))
    expect 0 pqboot run dev --json --warm
    grep -qx 'FAILED: retention RAM outlasts it' err
    grep -qx 'conformance: [0-9]* passed, 2 failed' err
}

run_tests
