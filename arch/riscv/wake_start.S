/* The first instructions of a wake program. */
#include "arch/riscv/start.inc"
#include "arch/riscv/wake_header.inc"

    wake_header
    la sp, __stack_top
    call pqb_wake_catch_traps
    run_main
