/* A context switch as an RTOS for M-mode has it, behind a vectored mtvec. A task's registers lie on
 * its stack, with mepc in the place of x0 and mstatus in that of x2. */
#include "arch/riscv/xlen.inc"

    .macro each_but_sp operation
    .irp n, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    \operation x\n, \n, sp
    .endr
    .endm

    .text
    .globl task_vectors
    .balign 64
task_vectors:
    .option push
    .option norvc
    .irp target, switch, 0f, 0f, 0f, 0f, 0f, 0f, switch, 0f, 0f, 0f, device
    j \target
    .endr
    .option pop
0:  tail pqb_app_fault
device:
    j on_device_interrupt

switch:
    addi sp, sp, -32 * REGISTER_SIZE
    each_but_sp store
    csrr t0, mepc
    csrr t1, mstatus
    store t0, 0, sp
    store t1, 2, sp
    mv a0, sp
    call schedule
    mv sp, a0
    load t0, 0, sp
    load t1, 2, sp
    csrw mepc, t0
    csrw mstatus, t1
    each_but_sp load
    addi sp, sp, 32 * REGISTER_SIZE
    mret
