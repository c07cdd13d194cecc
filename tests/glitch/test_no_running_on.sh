#!/usr/bin/env bash
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

# open_ends ELF: each routine whose last jump has another routine, or data, right behind it.
# The upper half of an address in a table, 0x2001, reads as a call of itself.
open_ends() {
    riscv64-unknown-elf-objdump --disassemble --disassemble-zeroes --no-show-raw-insn "$1" | awk '
        /^[0-9a-f]+ <[^.].*>:$/ { if (jumps) print name; name = $2; jumps = 0 }
        $1 ~ /^[0-9a-f]+:$/ && $2 != "nop" { jumps = $2 ~ /^(ret|mret|j|jr|jal|jalr)$/ && ($2 $3 ":") != ("jal" $1) }'
}

test_no_routine_of_a_bootloader_or_loader_can_run_into_the_next() {
    local program
    for program in "$PQBOOT_BUILD"/share/pqboot/boards/*/{boot,loader,wake-stage}.elf; do
        echo "$program"
        open_ends "$program" >found
        diff /dev/null found
    done
}

test_the_search_finds_an_open_end() {
    printf '%s\n' 'open: ret' 'nop' 'closed: ret' 'unimp' 'last: nop' | riscv64-unknown-elf-as -o three.o
    open_ends three.o >found
    diff - found <<<'<open>:'
}

run_tests
