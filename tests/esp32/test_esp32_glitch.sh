#!/usr/bin/env bash
# A part of the glitch campaign over the loader and the wake stage.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

test_no_skipped_instruction_gets_through() {
    expect 0 "$PQBOOT_SOURCE/tests/esp32/campaign" --one-in 101
    cat out
    [ "$(grep -c '^esp32c[36]-' out)" = 12 ] || fail "a scenario is missing"
}

# With its auipc skipped, such a call lands near whatever its register held.
test_neither_program_has_a_far_call_of_two_instructions() {
    local file
    for file in "$PQBOOT_BUILD"/share/pqboot/boards/esp32c{3,6}/{loader,wake-stage}.elf; do
        riscv64-unknown-elf-objdump -d "$file" | grep -A1 -w auipc >pairs
        ! grep -wE 'jalr|jr' pairs || fail "$file has one"
    done
}

run_tests
