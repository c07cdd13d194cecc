/* Values for mtvec. */

/* A table that sends every trap to `handler`. It also serves a core whose mtvec is always vectored,
 * and aligned to 256 bytes. */
    .macro vectors name, handler
    .section .text.\name, "ax"
    .globl \name
    .balign 256
\name:
    .option push
    .option norvc
    .option norelax
    .rept 32
    j \handler
    .endr
    .option pop
    unimp
    .endm

/* A constant that says what a hand-off puts in mtvec. */
    .macro mtvec_value name, vector
    .section .rodata.\name, "a"
    .globl \name
    .type \name, @object
    .balign __riscv_xlen / 8
\name:
    .dc.a \vector
    .size \name, . - \name
    .endm

    .macro monitor_mtvec vector
    mtvec_value pqb_monitor_mtvec, \vector
    .endm
