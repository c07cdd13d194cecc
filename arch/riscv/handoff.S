/* pqb_handoff_locked(a0 entry, a1 pmp, a2 ram, a3 ram_end, a4 instructions), for RV32. */
    .section .text.pqb_handoff_locked, "ax"
    .globl pqb_handoff_locked
pqb_handoff_locked:
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    lw t0, 4 * \n(a1)
    csrw pmpaddr\n, t0
    csrr t1, pmpaddr\n
    bne t0, t1, failed
    .endr
    lw s0, 32(a1)
    lw s1, 36(a1)

1:  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    sw zero, 4 * \n(a2)
    .endr
    addi a2, a2, 32
    bltu a2, a3, 1b

    /* From here each instruction runs once. A test compares their count with the application's. */
    .equ LAST_INSTRUCTIONS, 42
    csrr t0, minstret
    addi t0, t0, LAST_INSTRUCTIONS - 1 /* the reading includes its own instruction */
    sw t0, 0(a4)
    csrw pmpcfg0, s0
    csrw pmpcfg1, s1
    csrr t0, pmpcfg0
    csrr t1, pmpcfg1
    bne t0, s0, failed
    bne t1, s1, failed
    mv ra, a0
    .irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    li x\n, 0
    .endr
    fence.i
    ret

failed:
    tail pqb_board_pmp_failed
