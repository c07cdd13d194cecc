/* Every way of stopping. Each puts its number in t0 for the board's pqb_harness_end_qemu, which ends QEMU. */
#include "lib/format/harness_endings.h"

    .macro routine name
    .section .text.\name, "ax"
    .globl \name
\name:
    .endm

    .macro finish number
    li t0, \number
    tail pqb_harness_end_qemu
    unimp
    .endm

    .macro ending name, number
    routine \name
    finish \number
    .endm

    ending pqb_harness_pmp_failed, HARNESS_EXIT_PMP
    ending pqb_harness_power_off, HARNESS_EXIT_POWER_OFF
    ending pqb_harness_sleep, HARNESS_EXIT_SLEEP
    ending pqb_harness_reset, HARNESS_EXIT_RESET
    ending pqb_harness_fault, HARNESS_EXIT_FAULT
    ending pqb_harness_refuse, HARNESS_EXIT_REFUSED
    ending pqb_harness_lose_power, HARNESS_EXIT_POWER_CUT

/* Stores a register in a field of the harness_fault_notes at a1. */
    .macro note register, offset
#if __riscv_xlen == 64
    sd \register, \offset(a1)
#else
    sw \register, \offset(a1)
#endif
    .endm

    .macro note_csr csr, offset
    csrr a2, \csr
    note a2, \offset
    .endm

    .macro note_trap offset
    li a1, HARNESS_FAULT_NOTES
    note_csr mcause, \offset
    note_csr mepc, (\offset+8)
    note_csr mtval, (\offset+16)
    .endm

    routine pqb_harness_boot_fault
    note_trap HARNESS_FAULT_NOTES_BOOTLOADER
    finish HARNESS_EXIT_FAULT

    routine pqb_harness_note_fault
    note_trap 0
    note a0, 24
    note_csr mtvec, 32
    ret
    unimp
