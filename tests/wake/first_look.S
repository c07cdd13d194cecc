/* A wake program that keeps minstret as its first instruction reads it, and whether x2 to x31 were
 * all zero, in the first two words of its RAM. Only under `locked`. */
    .section .text.reset, "ax"
    .ascii "PQW1"
    .word __wake_address, __wake_capacity, __riscv_xlen

    .globl pqb_wake_start
pqb_wake_start:
    csrr ra, minstret
    .irp n, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    or sp, sp, x\n
    .endr
    la s0, __stack_bottom
    sw ra, 0(s0)
    snez sp, sp
    sw sp, 4(s0)
    la sp, __stack_top
    tail pqb_app_power_off
