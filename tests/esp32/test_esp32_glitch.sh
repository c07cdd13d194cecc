#!/usr/bin/env bash
# A part of the glitch campaign over the loader and the wake stage.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

test_no_skipped_instruction_gets_through() {
    expect 0 "$PQBOOT_SOURCE/tests/esp32/campaign" --one-in 101
    cat out
    [ "$(grep -c '^esp32c[36]-' out)" = 12 ] || fail "a scenario is missing"
}

run_tests
