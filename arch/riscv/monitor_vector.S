/* Every trap under the `monitor` hand-off. While the application runs, mscratch points to a
 * pqb_frame at the top of the monitor's stack. While the monitor runs, it is zero. */
#include "arch/riscv/xlen.inc"

    .macro each_but_sp operation
    .irp n, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    \operation x\n, \n, sp
    .endr
    .endm

    .section .text.pqb_monitor_vector, "ax"
    .globl pqb_monitor_vector
    .balign 4
pqb_monitor_vector:
    csrrw sp, mscratch, sp
    beqz sp, own_fault
    each_but_sp store
    csrrw t0, mscratch, zero
    store t0, 2, sp

    mv a0, sp
    call pqb_monitor_trap

    csrw mscratch, sp
    each_but_sp load
    load sp, 2, sp
    mret
    unimp

own_fault:
    tail pqb_board_trap
    unimp
