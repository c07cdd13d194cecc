#include "arch/riscv/xlen.inc"

    .equ MSTATUS_TW, 1 << 21

/* Stores at a1 what minstret will read `following` instructions after this macro. */
    .macro count_instructions following
    csrr t0, minstret
    addi t0, t0, \following + 3
    sw t0, 0(a1)
    .endm

    .equ CLEARED, 30
    .macro clear_all_but_ra
    .irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    li x\n, 0
    .endr
    .endm

    .macro check_address csr, index
    load t0, \index, a2
    csrr t1, \csr
    bne t0, t1, mismatch
    .endm

/* The configuration waits in x16 to x19 while its memory is wiped. */
    .macro fetch_config csr, index
    load x\index, \index, a2
    .endm

    .equ LOCKING, 3 * 16 / REGISTER_SIZE
    .macro lock_config csr, index
    csrw \csr, x\index
    csrr t0, \csr
    bne t0, x\index, mismatch
    .endm

    .section .text.pqb_handoff_locked, "ax"
    .globl pqb_handoff_locked
pqb_handoff_locked:
    each_pmp_address check_address
    each_pmp_config fetch_config

    la t0, __boot_ram_start
    la t1, __boot_ram_end
1:  .set index, 0
    .rept 32
    store zero, index, t0
    .set index, index + 1
    .endr
    addi t0, t0, 32 * REGISTER_SIZE
    bltu t0, t1, 1b

    count_instructions (LOCKING + CLEARED + 3)
    each_pmp_config lock_config
    mv ra, a0
    clear_all_but_ra
    fence.i
    ret

mismatch:
    sb zero, 0(a3)
    addi a3, a3, 1
    bltu a3, a4, mismatch
    tail pqb_board_pmp_failed

    .section .text.pqb_handoff_monitor, "ax"
    .globl pqb_handoff_monitor
pqb_handoff_monitor:
    la t0, pqb_monitor_vector
    csrw mtvec, t0
    la t0, __stack_top - 32 * REGISTER_SIZE
    csrw mscratch, t0
    li t0, MSTATUS_TW /* mret enters U-mode, where wfi traps */
    csrw mstatus, t0
    csrw mepc, a0

    count_instructions (CLEARED + 3)
    li ra, 0
    clear_all_but_ra
    fence.i
    mret
