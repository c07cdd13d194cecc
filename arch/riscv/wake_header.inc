/* A wake program's header (lib/format/wake_program.h). Its first instructions follow. */
    .macro wake_header
    .section .text.reset, "ax"
    .balign 4
    .ascii "PQW1"
    .word __wake_address, __wake_capacity, __riscv_xlen

    .globl pqb_wake_start
pqb_wake_start:
    .endm
