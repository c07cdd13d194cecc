/* The trap vector behind a wake program under the `monitor` hand-off. It never goes back. */
#include "arch/riscv/vectors.inc"
#include "arch/riscv/wake_ram.h"

    .section .text.pqb_wake_vector, "ax"
    .globl pqb_wake_vector
    .balign 4
pqb_wake_vector:
    la sp, __stack_top
    csrr a3, mcause
    tail pqb_wake_trap
    unimp

/* A loader's core may need a table of vectors, so it has its own. */
#if !PQB_WAKE_IN_LOADER
    mtvec_value pqb_wake_mtvec, pqb_wake_vector
#endif
