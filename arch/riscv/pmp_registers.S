#include "arch/riscv/xlen.inc"

    .macro write_register csr, index
    load t0, \index, a0
    csrw \csr, t0
    .endm

    .macro read_register csr, index
    csrr t0, \csr
    store t0, \index, a0
    .endm

    .section .text.pqb_pmp_write, "ax"
    .globl pqb_pmp_write
pqb_pmp_write:
    each_pmp_address write_register
    each_pmp_config write_register
    ret
    unimp

    .section .text.pqb_pmp_read, "ax"
    .globl pqb_pmp_read
pqb_pmp_read:
    each_pmp_address read_register
    each_pmp_config read_register
    ret
    unimp
