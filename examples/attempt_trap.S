/* attempt_traps(address, action): calls action(address), and says whether an exception ended it.
 * Interrupts are off, so the way back from a trap needs no mret. */
#include "arch/riscv/xlen.inc"

    .macro each_saved operation
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    \operation s\n, \n, sp
    .endr
    \operation ra, 12, sp
    \operation t0, 13, sp
    .endm

    .text
    .globl attempt_traps
attempt_traps:
    addi sp, sp, -16 * REGISTER_SIZE
    la t0, trapped
    csrrw t0, mtvec, t0
    each_saved store
    csrw mscratch, sp
    jalr a1
    li a0, 0
    j 1f

    .balign 4
trapped:
    csrr sp, mscratch
    li a0, 1
1:  each_saved load
    csrw mtvec, t0
    addi sp, sp, 16 * REGISTER_SIZE
    ret
