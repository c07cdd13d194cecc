#!/usr/bin/env bash
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

test_a_return_out_of_the_bootloader_is_a_fault() {
    device_that_starts "$PQBOOT_BUILD/tests/glitch/$board/stray_return.bin"
    expect 1 pqboot run dev --json
    expect_json '.cause == "fault"'
}

run_tests
