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

/* Says what pqb_handoff_monitor puts in mtvec. */
    .macro monitor_mtvec vector
    .section .rodata.pqb_monitor_mtvec, "a"
    .globl pqb_monitor_mtvec
    .type pqb_monitor_mtvec, @object
    .balign __riscv_xlen / 8
pqb_monitor_mtvec:
    .dc.a \vector
    .size pqb_monitor_mtvec, . - pqb_monitor_mtvec
    .endm
