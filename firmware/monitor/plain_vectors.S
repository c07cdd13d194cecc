/* The assembly of plain_traps.c. */
#include "arch/riscv/vectors.inc"

    vectors pqb_monitor_vectors, pqb_monitor_vector
    monitor_mtvec pqb_monitor_vectors

/* No instruction is emulated. */
    .section .text.pqb_monitor_illegal, "ax"
    .globl pqb_monitor_illegal
pqb_monitor_illegal:
    j pqb_monitor_in_c
    unimp
