/* status_checksum() runs every CSR instruction on mstatus, with each source and each destination.
 * After each one, all the registers and mstatus go into the checksum that it returns. */
#include "arch/riscv/xlen.inc"

#define EACH_REGISTER 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

    .equ MIE_AND_MPIE, 0x88
    .equ MPP, 0x1800

    .bss
    .balign 8
callers: .zero 32 * REGISTER_SIZE
seen: .zero 32 * REGISTER_SIZE
checksum: .zero REGISTER_SIZE

    .macro each_register operation, place
    la t0, \place
    .irp n, EACH_REGISTER
    .if \n != 5
    \operation x\n, \n, t0
    .endif
    .endr
    .endm

    .macro try funct3, destination, source
    jal t0, prepare
    li t0, MIE_AND_MPIE
    .word 0x30000073 | \source << 15 | \funct3 << 12 | \destination << 7
    csrw mscratch, t0
    jal t0, record
    .endm

    .section .text.status_checksum, "ax"
    .globl status_checksum
status_checksum:
    each_register store, callers
    .irp funct3, 1, 2, 3, 5, 6, 7
    .irp destination, 0, EACH_REGISTER
    .irp source, 0, EACH_REGISTER
    try \funct3, \destination, \source
    .endr
    .endr
    .endr
    each_register load, callers
    lw a0, checksum
    ret

/* Starts mstatus from bits of the checksum. Each register gets its own mix of MIE and MPIE, and its
 * number in bits that mstatus does not have. */
prepare:
    lw t1, checksum
    srli t1, t1, 16
    andi t1, t1, MIE_AND_MPIE
    li t2, MPP
    or t1, t1, t2
    csrw mstatus, t1
    .irp n, EACH_REGISTER
    .if \n != 5
    li x\n, \n << 26 | (\n & 1) << 3 | (\n & 2) << 6
    .endif
    .endr
    jr t0

record:
    csrw mepc, t0
    each_register store, seen
    csrr t1, mscratch
    store t1, 5, t0
    csrr t1, mstatus
    andi t1, t1, MIE_AND_MPIE
    store t1, 0, t0
    lw a0, checksum
    li a1, 1000003
    .irp n, 0, EACH_REGISTER
    load a2, \n, t0
    add a0, a0, a2
    mul a0, a0, a1
    srli a2, a0, 21
    andi a2, a2, 0x7FF
    xor a0, a0, a2
    .endr
    sw a0, checksum, t0
    csrr t0, mepc
    jr t0
