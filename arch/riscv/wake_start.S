/* A wake program's header (lib/format/wake_program.h), and its first instructions. */
#include "arch/riscv/start.inc"

    .section .text.reset, "ax"
    .balign 4
    .ascii "PQW1"
    .word __wake_address, __wake_capacity, __riscv_xlen

    .globl pqb_wake_start
pqb_wake_start:
    la sp, __stack_top
    call pqb_wake_catch_traps
    run_main
