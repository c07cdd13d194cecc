/* The first instructions of every program. Those of arch/riscv write mie, which the C3 lacks. */
#include "arch/riscv/vectors.inc"
#include "pqboot/fault_note.h"

    .section .text.start, "ax"
    .globl _start
_start:
    la sp, __stack_top
    tail pqb_esp_start
    unimp

/* mtvec is always vectored. */
    vectors pqb_esp_fault_vectors, note_trap

    .section .text.pqb_esp_note_trap, "ax"
note_trap:
    la t0, pqb_esp_shared + PQB_FAULT_NOTE_OFFSET
    csrr t1, mcause
    sw t1, 4(t0)
    csrr t1, mepc
    sw t1, 8(t0)
    li t1, PQB_FAULT_NOTE_MAGIC
    sw t1, 0(t0)
    tail pqb_esp_fault
    unimp

    .section .text.pqb_esp_catch_traps, "ax"
    .globl pqb_esp_catch_traps
pqb_esp_catch_traps:
    csrci mstatus, 8
    la t0, pqb_esp_fault_vectors + 1
    csrw mtvec, t0
    ret
    unimp
