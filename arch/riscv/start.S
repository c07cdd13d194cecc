/* The first instructions of the bootloader, and of an application that uses app_sections.ld. */
#include "arch/riscv/start.inc"

    .section .text.start, "ax"
    .globl _start
_start:
    csrw mie, zero
    la t0, pqb_program_trap
    csrw mtvec, t0
    la sp, __stack_top
    run_main
