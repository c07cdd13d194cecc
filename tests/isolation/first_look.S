/* An application that copies what it finds in the registers to the start of its RAM, and powers
 * off. Word 0 is minstret as the first instruction reads it, word 1 is 0 if x2 to x31 all are,
 * and from word 2 on are the CSRs by number, with 0 for a counter or one that cannot be read. */
    .section .text.start, "ax"
    .globl _start
_start:
    csrr ra, minstret
    .irp n, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    or sp, sp, x\n
    .endr
    la s0, __stack_bottom
    sw ra, 0(s0)
    snez sp, sp
    sw sp, 4(s0)
    li ra, 0

    /* Before any trap can change them. */
    csrr s1, mepc
    csrr s2, mcause
    csrr s3, mtval
    la t0, skip
    csrrw s4, mtvec, t0

    .set number, 0
    .rept 4096
    li t0, 0
    .if number < 0xB00 || number >= 0xD00
    csrr t0, number
    .endif
    sw t0, 8(s0)
    addi s0, s0, 4
    .set number, number + 1
    .endr
    sw s1, 8(s0)
    sw s2, 12(s0)
    sw s3, 16(s0)
    sw s4, 20(s0)

    addi sp, s0, 1024
    tail pqb_app_power_off

    .balign 4
skip:
    csrr t1, mepc
    addi t1, t1, 4
    csrw mepc, t1
    mret
