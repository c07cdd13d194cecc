/* The virtual core's mstatus. An RTOS uses it twice in each critical section, so its instructions
 * are done here, with four registers saved, and not in virtual_core.c. */
#include "arch/riscv/vectors.inc"
#include "arch/riscv/xlen.inc"

    .equ OPCODE_SYSTEM, 0x73
    .equ CSR_MSTATUS, 0x300
    .equ MSTATUS_MIE, 0x08
    .equ MSTATUS_MPIE, 0x80
    .equ MSTATUS_MPP, 0x1800

    /* Indexes into a pqb_virtual_core. */
    .equ CORE_MSTATUS, 0
    .equ CORE_MIE, 1

    monitor_mtvec pqb_monitor_vector

    .section .monitor, "aw"
    .globl pqb_monitor_core
    .balign REGISTER_SIZE
pqb_monitor_core:
    .zero 7 * REGISTER_SIZE
    .size pqb_monitor_core, . - pqb_monitor_core

    /* Jumps to one of 32 entries of 8 bytes that follow. The application's sp and t0 to t3 are in the
     * frame, and its other registers in place. */
    .macro for_register number, in_frame, in_place, then
    .option push
    .option norelax
    .option norvc
    slli \number, \number, 3
    auipc t2, 0
    add t2, t2, \number
    jalr zero, 12(t2)
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    .if \n == 2 || \n == 5 || \n == 6 || \n == 7 || \n == 28
    \in_frame \n
    .else
    \in_place x\n
    .endif
    j \then
    .endr
    .option pop
    .endm

    .macro source_in_frame n
    load t1, \n, sp
    .endm
    .macro source_in_place register
    mv t1, \register
    .endm
    .macro result_in_frame n
    store t3, \n, sp
    .endm
    .macro result_in_place register
    mv \register, t3
    .endm

    .section .text.pqb_monitor_illegal, "ax"
    .globl pqb_monitor_illegal
pqb_monitor_illegal:
    /* The second half is read only of a 32-bit instruction, all of which the core has fetched. */
    csrr t2, mepc
    lhu t0, 0(t2)
    andi t1, t0, 0x7F
    addi t1, t1, -OPCODE_SYSTEM
    bnez t1, .Lother
    lhu t1, 2(t2)
    srli t3, t1, 4
    addi t3, t3, -CSR_MSTATUS
    bnez t3, .Lother
    srli t3, t0, 12
    andi t3, t3, 3
    beqz t3, .Lother /* not a CSR instruction */
    addi t2, t2, 4
    csrw mepc, t2

    /* t0 is the instruction, and t1 becomes its operand. */
    slli t1, t1, 16
    or t0, t0, t1
    srli t1, t0, 15
    andi t1, t1, 31
    slli t2, t0, __riscv_xlen - 15
    bltz t2, .Loperate /* the operand is immediate */
    for_register t1, source_in_frame, source_in_place, .Loperate

.Lother:
    j pqb_monitor_in_c

    /* t3 is 1 to write, 2 to set and 3 to clear. It becomes the old value, and t1 the new. */
.Loperate:
    andi t1, t1, MSTATUS_MIE | MSTATUS_MPIE
    addi t3, t3, -2
    la t2, pqb_monitor_core
    bgtz t3, .Lclear
    beqz t3, .Lset
    load t3, CORE_MSTATUS, t2
    j .Lstore
.Lclear:
    load t3, CORE_MSTATUS, t2
    and t1, t1, t3
    xor t1, t1, t3
    j .Lstore
.Lset:
    load t3, CORE_MSTATUS, t2
    or t1, t1, t3
.Lstore:
    store t1, CORE_MSTATUS, t2

    /* As resume_at in virtual_core.c. */
    andi t1, t1, MSTATUS_MIE
    beqz t1, 1f
    load t1, CORE_MIE, t2
1:  csrw mie, t1

    srli t0, t0, 7
    andi t0, t0, 31
    beqz t0, .Ldone
    li t2, MSTATUS_MPP
    or t3, t3, t2
    for_register t0, result_in_frame, result_in_place, pqb_monitor_leave
.Ldone:
    j pqb_monitor_leave
    unimp
