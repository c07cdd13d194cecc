/* The first instructions of every program. Those of arch/riscv write mie, which the C3 lacks. */
    .section .text.start, "ax"
    .globl _start
_start:
    la sp, __stack_top
    tail pqb_esp_start
    unimp

/* mtvec is always vectored, and aligned to 256 bytes. */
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

    vectors pqb_esp_fault_vectors, pqb_board_trap
/* The linker gives these to the hand-off, in place of the monitor's one vector. */
    vectors __wrap_pqb_monitor_vector, __real_pqb_monitor_vector

    .section .text.pqb_esp_catch_traps, "ax"
    .globl pqb_esp_catch_traps
pqb_esp_catch_traps:
    csrci mstatus, 8
    la t0, pqb_esp_fault_vectors + 1
    csrw mtvec, t0
    ret
    unimp
