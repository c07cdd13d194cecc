#!/usr/bin/env bash
# A division takes a time that depends on its operands, which neither Valgrind nor an instruction
# count shows. So each one in the RV32 library is listed here.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

# divisions FILE: the function of each instruction that divides, or calls libgcc to.
divisions() {
    riscv64-unknown-elf-objdump -dr "$1" |
        awk '/^[0-9a-f]+ <[^.]/ { name = substr($2, 2, length($2) - 3) }
             /\t(div|rem)u?\t|R_RISCV_CALL.*__u?(div|mod)/ { print name }' | sort
}

test_only_public_values_are_divided() {
    # These divide constants by a number from the parameter set.
    printf '%s\n' pqb_mldsa_pack_high_bits pqb_mldsa_use_hint pqb_mldsa_use_hint >allowed
    divisions "$PQBOOT_BUILD/rv32/libpqb_crypto.a" >found
    diff allowed found || fail "the library's divisions are not the listed ones"
}

test_a_division_is_found() {
    echo 'int narrow(int a) { return a % 5; } long long wide(long long a) { return a / 5; }' >divide.c
    riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -Os -c divide.c
    [ "$(divisions divide.o | xargs)" = "narrow wide" ] || fail "found: $(divisions divide.o)"
}

run_tests
