#!/usr/bin/env bash
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

boards=$PQBOOT_BUILD/share/pqboot/boards

# unchecked ELF: the functions that load ra and have a `ret`, outside the checked frames and the
# monitor. The sources come from the debugging information.
unchecked() {
    riscv64-unknown-elf-objdump --disassemble --no-show-raw-insn "$1" | awk '
        /^[0-9a-f]+ <[^.].*>:$/ { start = $1; loads = 0 }
        $2 ~ /^l[wd]$/ && $3 ~ /^ra,/ { loads = 1 }
        $2 == "ret" && loads { print start }' | sort -u |
        xargs -r riscv64-unknown-elf-addr2line --exe "$1" --functions --pretty-print --basenames |
        { grep -vE '^(pqb_monitor_trap|pass_on) at [a-z]*_traps| at (checked_frames|monitor[a-z_]*)\.[cS]:' ||
            true; }
}

test_every_bootloader_and_loader_returns_through_the_check() {
    local program
    for program in "$boards"/*/boot.elf "$boards"/*/{loader,wake-stage}.elf; do
        echo "$program"
        unchecked "$program" >found
        diff /dev/null found
    done
}

test_the_search_finds_a_plain_return() {
    unchecked "$PQBOOT_BUILD/examples/hello.elf" >found
    grep -q '^main at hello\.c' found
}

run_tests
