/* The test finisher ends QEMU, with t0 as its exit status. */
#include "ports/qemu-virt/map.h"

    .section .text.pqb_harness_end_qemu, "ax"
    .globl pqb_harness_end_qemu
pqb_harness_end_qemu:
    slli t0, t0, 16
    li t1, 0x3333
    or t0, t0, t1
    li t1, VIRT_FINISHER
    sw t0, 0(t1)
1:  j 1b
    unimp
