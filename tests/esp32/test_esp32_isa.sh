#!/usr/bin/env bash
# The C3 has no atomic instructions.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

board=$PQBOOT_BUILD/share/pqboot/boards/esp32c3

test_nothing_for_the_c3_is_built_for_or_holds_atomics() {
    local file
    for file in "$board"/{boot.elf,loader.elf,wake-stage.elf,libpqboot.a,libpqboot_os.a} "$PQBOOT_BUILD"/examples/esp32c3/*.elf; do
        riscv64-unknown-elf-readelf -A "$file" | grep Tag_RISCV_arch >isas
        ! grep -E '_a[0-9]' isas || fail "$file is built for atomics"
        # By the opcode, which the disassembler would not name in a file without the extension.
        riscv64-unknown-elf-objdump -d "$file" >code
        ! grep -E '^ *[0-9a-f]+:\s+[0-9a-f]{6}[2a]f\s' code || fail "$file holds an atomic"
    done
}

test_an_application_with_the_c3s_flags_gets_no_atomic_instruction() {
    local flags
    read -ra flags <"$board/flags.txt"
    echo 'int add(int *to) { return __atomic_fetch_add(to, 1, __ATOMIC_SEQ_CST); }' >add.c
    riscv64-unknown-elf-gcc "${flags[@]}" -S add.c
    grep -q __atomic_fetch_add_4 add.s || fail "the compiler made an atomic: $(cat add.s)"
}

run_tests
