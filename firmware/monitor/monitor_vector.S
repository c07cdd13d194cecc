/* Every trap under the `monitor` hand-off. While the application runs, mscratch points to a
 * pqb_frame at the top of the monitor's stack. While the monitor runs, it is zero. */
#include "arch/riscv/xlen.inc"

    /* t0 to t3, which are all that monitor_status.S needs. */
    .macro each_first operation
    .irp n, 5, 6, 7, 28
    \operation x\n, \n, sp
    .endr
    .endm

    .macro each_other operation
    .irp n, 1, 3, 4, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 29, 30, 31
    \operation x\n, \n, sp
    .endr
    .endm

    .section .text.pqb_monitor_vector, "ax"
    .globl pqb_monitor_vector, pqb_monitor_in_c, pqb_monitor_leave
    .balign 4
pqb_monitor_vector:
    csrrw sp, mscratch, sp
    beqz sp, own_fault
    each_first store
    csrrw t0, mscratch, zero
    store t0, 2, sp
    csrr t0, mcause
    addi t0, t0, -2
    beqz t0, illegal

pqb_monitor_in_c:
    each_other store
    mv a0, sp
    call pqb_monitor_trap
    each_other load

pqb_monitor_leave:
    csrw mscratch, sp
    each_first load
    load sp, 2, sp
    mret
    unimp

illegal:
    j pqb_monitor_illegal
    unimp

own_fault:
    tail pqb_stop_fault
    unimp
