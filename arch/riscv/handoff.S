/* Each step is either checked or done twice, so that no one skipped instruction undoes it. A
 * check of the PMP that fails goes to the next label 9, and one of any other CSR to the next 8. */
#include "arch/riscv/xlen.inc"

    .equ MSTATUS_MPP_BIT, 11
    .equ MSTATUS_TW, 1 << 21
    .if REGISTER_SIZE == 8
    .equ MSTATUS_WIDTHS, 2 << 32 | 2 << 34 /* UXL and SXL, in which 0 is reserved */
    .else
    .equ MSTATUS_WIDTHS, 0
    .endif
    .equ MISA_S_BIT, 18

    .macro has_s_mode register
    csrr \register, misa
    srli \register, \register, MISA_S_BIT
    andi \register, \register, 1
    .endm

/* A core with paging may have cached what the PMP allowed, even with paging off. `clear` names
 * registers of such a core to zero first. FENCING counts the instructions on any other core. */
    .equ FENCING, 2 * 4
    .macro fence_pmp clear:vararg
    .rept 2
    has_s_mode t0
    beqz t0, 1f
    .ifnb \clear
    .irp csr, \clear
    csrw \csr, zero
    .endr
    .endif
    sfence.vma
1:
    .endr
    .endm

/* Unless a1 is zero, stores there what minstret will read `following` instructions after this. */
    .macro count_instructions following
    beqz a1, 2f
    csrr t0, minstret
    addi t0, t0, \following + 3
    sw t0, 0(a1)
2:
    .endm

    .equ CLEARED, 2 * 30
    .macro clear_all_but_ra
    .rept 2
    .irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    li x\n, 0
    .endr
    .endr
    .endm

    .macro check_address csr, index
    load t0, \index, a2
    csrr t1, \csr
    bne t0, t1, 9f
    .endm

/* The configuration waits in x16 to x19 while its memory is wiped. */
    .macro fetch_config csr, index
    load x\index, \index, a2
    load t0, \index, a2
    bne t0, x\index, 9f
    .endm

/* Every entry in use is locked, so clearing them must change nothing. It does on a core that was
 * left with Smepmp's mseccfg.RLB set. */
    .equ LOCKING, 4 * 16 / REGISTER_SIZE
    .macro lock_config csr, index
    csrw \csr, x\index
    csrw \csr, zero
    csrr t0, \csr
    bne t0, x\index, 9f
    .endm

/* With these two registers, each store is a compressed instruction. */
    .macro wipe_ram end
    li a5, 0
    la s0, __boot_ram_start
    la t1, \end
1:  .set index, 0
    .rept 32
    store a5, index, s0
    .set index, index + 1
    .endr
    addi s0, s0, 32 * REGISTER_SIZE
    bltu s0, t1, 1b
    .endm

    .macro load_from register, symbol
    la \register, \symbol
    load \register, 0, \register
    .endm

/* Some cores force bits of these registers, so the value is made twice and not read back. */
    .macro set_csr csr, make, value
    \make t0, \value
    \make t1, \value
    bne t0, t1, 8f
    csrw \csr, t0
    csrw \csr, t1
    .endm

/* The start of a `locked` hand-off, up to where it would lock. `following` is as many instructions
 * as then lead into the application. */
    .macro check_and_wipe end, following
    each_pmp_address check_address
    each_pmp_config fetch_config
    has_s_mode t3
    slli t3, t3, 1
    beqz a1, 2f
    csrr t2, minstret
2:  wipe_ram \end

    /* The count is stored before the second wipe, which takes as long as the first. */
    beqz a1, 2f
    csrr t0, minstret
    sub t2, t0, t2
    add t0, t0, t2
    add t0, t0, t3
    addi t0, t0, \following + LOCKING + FENCING + CLEARED + 7
    sw t0, 0(a1)
2:  wipe_ram \end
    .endm

    .macro lock_and_enter
    each_pmp_config lock_config
    fence_pmp
    mv ra, a0
    clear_all_but_ra
    fence.i
    ret
    unimp
    .endm

    .macro enter_user_mode vector
    fence_pmp medeleg, mideleg, satp /* a reset need not clear them */
    set_csr mtvec, load_from, \vector
    set_csr mscratch, la, (__stack_top - 32 * REGISTER_SIZE)
    set_csr mstatus, li, (MSTATUS_WIDTHS | MSTATUS_TW) /* mret enters U-mode, where wfi traps */
    csrr t0, mstatus
    srli t0, t0, MSTATUS_MPP_BIT
    andi t0, t0, 3
    bnez t0, 7f
    set_csr mepc, mv, a0

    count_instructions (CLEARED + 4)
    li ra, 0
    li ra, 0
    clear_all_but_ra
    fence.i
    mret
    unimp

7:  tail pqb_stop_pmp_failed
    unimp

8:  tail pqb_stop_fault
    unimp
    .endm

    .section .text.pqb_handoff_locked, "ax"
    .globl pqb_handoff_locked
pqb_handoff_locked:
    check_and_wipe __boot_ram_end, 0
    lock_and_enter

9:  sb zero, 0(a3)
    addi a3, a3, 1
    bltu a3, a4, 9b
    tail pqb_stop_pmp_failed
    unimp

    .section .text.pqb_handoff_monitor, "ax"
    .globl pqb_handoff_monitor
pqb_handoff_monitor:
    enter_user_mode pqb_monitor_mtvec

/* The lock closes the flash that holds this code, so the last steps run from a copy of theirs, at
 * the start of the RAM that has just been wiped. The wake path leaves the large buffers alone, and
 * the boot that issued its ticket has wiped them. */
    .equ LAST_STEPS_SIZE, 256
    .equ COPYING, 2 * 6 + (5 + 6) * LAST_STEPS_SIZE / 4
    .macro each_word_of_last_steps action
    .option push
    .option norelax
    la a3, last_steps
    la a4, __boot_ram_start
    .option pop
    addi a5, a4, LAST_STEPS_SIZE
    mv a2, a4
1:  lw s0, 0(a3)
    \action
    addi a3, a3, 4
    addi a2, a2, 4
    bltu a2, a5, 1b
    .endm

    .macro copy_word
    sw s0, 0(a2)
    .endm

    .macro compare_word
    lw s1, 0(a2)
    bne s0, s1, 9f
    .endm

    .section .text.pqb_handoff_wake_locked, "ax"
    .globl pqb_handoff_wake_locked
pqb_handoff_wake_locked:
    check_and_wipe __work_start, (COPYING + 2)
    each_word_of_last_steps copy_word
    each_word_of_last_steps compare_word
    fence.i
    jr a4
    unimp
9:  tail pqb_stop_fault
    unimp

    .section .rodata.pqb_handoff_last_steps, "a"
    .balign 4
    .option push
    .option norelax
    .type last_steps, @object
last_steps:
    lock_and_enter
9:  j 9b /* nothing that could stop the board can be fetched now */
    unimp
    .org last_steps + LAST_STEPS_SIZE
    .size last_steps, LAST_STEPS_SIZE
    .option pop

    .section .text.pqb_handoff_wake_monitor, "ax"
    .globl pqb_handoff_wake_monitor
pqb_handoff_wake_monitor:
    enter_user_mode pqb_wake_mtvec
