#include "arch/riscv/xlen.inc"

    /* Indexes into a pqb_port. */
    .equ PORT_FAULT, 8
    .equ PORT_POWER_OFF, 9
    .equ PORT_PMP_FAILED, 10

    .section .text.pqb_stop, "ax"
    .globl pqb_stop_fault, pqb_stop_power_off, pqb_stop_pmp_failed
    .balign 4
pqb_stop_fault:
    la t0, pqb_this_port
    load t0, PORT_FAULT, t0
    j 1f
    unimp

pqb_stop_pmp_failed:
    la t0, pqb_this_port
    load t0, PORT_PMP_FAILED, t0
    bnez t0, 1f
pqb_stop_power_off:
    la t0, pqb_this_port
    load t0, PORT_POWER_OFF, t0

1:  la sp, __stack_top
    li ra, 0 /* so that a port's function which does return gets no further */
    jr t0
    unimp
