/* probe_load, probe_store and probe_fetch (address, mstatus): one access, with mstatus set so. Each
 * returns the cause of the exception that follows, or 0. A store writes zero. */
    .macro probe name
    .globl \name
\name:
    la t0, caught
    csrrw t1, mtvec, t0
    csrrw t2, mstatus, a1
    .endm

/* These have a page of their own, since QEMU 7.2 ignores MPRV in the page that it executes. */
    .text
    .balign 4096
    probe probe_load
    lw t0, 0(a0)
    j passed

    probe probe_store
    sw zero, 0(a0)
passed:
    li a0, 0
    j 1f

    probe probe_fetch
    csrw mepc, a0
    fence.i
    mret

    .balign 256 /* as cores with only vectored traps ask */
caught:
    csrr a0, mcause
1:  csrw mstatus, t2
    csrw mtvec, t1
    ret
    .balign 4096
