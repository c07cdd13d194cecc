/* The first instructions of every program. Those of arch/riscv write mie, which the C3 lacks. */
#include "arch/riscv/vectors.inc"

    .section .text.start, "ax"
    .globl _start
_start:
    la sp, __stack_top
    tail pqb_esp_start
    unimp

/* mtvec is always vectored. */
    vectors pqb_esp_fault_vectors, pqb_esp_fault

    .section .text.pqb_esp_catch_traps, "ax"
    .globl pqb_esp_catch_traps
pqb_esp_catch_traps:
    csrci mstatus, 8
    la t0, pqb_esp_fault_vectors + 1
    csrw mtvec, t0
    ret
    unimp
