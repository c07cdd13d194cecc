/* Every hart starts here. The first runs the bootloader. The others stay in this ROM, with no stack
 * and no trap vector in RAM, so nothing that an application writes can steer them. */
#include "ports/qemu-sifive-u/map.h"

    .equ TIMER_INTERRUPT, 1 << 7

    .section .text.reset, "ax"
    .globl pqb_sifive_reset
pqb_sifive_reset:
    csrr t0, mhartid
    bnez t0, park
    tail _start
    unimp

    .balign 4
park:
    csrci mstatus, 8
    la t0, park
    csrw mtvec, t0
    csrw mie, zero
    csrr t0, mhartid
    addi t0, t0, -1
    bnez t0, 1f
    li t0, TIMER_INTERRUPT
    csrw mie, t0

    /* The second hart is the watchdog. Its mtimecmp is 0 until the first hart has stopped it. */
    li t1, SIFIVE_WATCHDOG
1:  wfi
    csrr t0, mie
    beqz t0, 1b
    lw t2, 0(t1)
    lw t3, 4(t1)
    or t2, t2, t3
    beqz t2, 1b
    csrr t2, mip
    and t0, t0, t2
    beqz t0, 1b
    li t0, 0
    tail pqb_harness_end_qemu
    unimp
