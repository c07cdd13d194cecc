#!/usr/bin/env bash
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

test_secrets_do_not_change_the_instruction_count() {
    expect 0 "$PQBOOT_SOURCE/tests/support/run-rv32" "$PQBOOT_BUILD/tests/rv32/constant_time.elf"
}

run_tests
