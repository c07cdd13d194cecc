/* Runs in the bootloader's place, and ends a function whose frame holds an address outside the
 * bootloader. The code there powers the board off, so a fault shows that the return was stopped. */
#include "arch/riscv/xlen.inc"

    .equ JUMP_TO_A0, 0x00050067

    .text
    .globl main
main:
    li ra, OUTSIDE
    li t1, JUMP_TO_A0
    sw t1, 0(ra)
    fence.i
    la a0, pqb_harness_power_off
    jal t0, __riscv_save_0
    tail __riscv_restore_0
