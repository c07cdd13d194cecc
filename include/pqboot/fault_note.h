/* How what ends an application in a fault tells the next boot why. Assembly reads this file too. */
#ifndef PQBOOT_FAULT_NOTE_H
#define PQBOOT_FAULT_NOTE_H

#define PQB_FAULT_NOTE_MAGIC 0x31465150 /* "PQF1" */
#define PQB_FAULT_NOTE_OFFSET 7664      /* in the shared pages */

#ifndef __ASSEMBLER__
#include "pqboot/status.h"

/* Every boot that counts faults empties it. */
typedef struct {
    uint32_t noted; /* PQB_FAULT_NOTE_MAGIC, if the next two hold */
    uint32_t cause; /* mcause with its interrupt bit as bit 31, or PQB_FAULT_CALL */
    uint32_t address;
    uint32_t cleared; /* PQB_FAULT_NOTE_MAGIC, if earlier faults no longer count */
} pqb_fault_note;

/* The first note stands, since what follows a fault often traps too. These functions are inline so
 * that a panic handler can use them with the flash's cache off. */
static inline __attribute__((always_inline)) void
pqb_note_fault(volatile pqb_fault_note *note, uintptr_t cause, uintptr_t address) {
    if (note->noted != PQB_FAULT_NOTE_MAGIC) {
        note->cause = (intptr_t)cause < 0 ? UINT32_MAX : (uint32_t)cause;
        note->address = (uint32_t)address;
        note->noted = PQB_FAULT_NOTE_MAGIC;
    }
}

/* Notes the exception that the core took last, if any. Interrupts and ecalls are an RTOS's routine,
 * so they say nothing of a fault. It needs M-mode's registers. */
static inline __attribute__((always_inline)) void pqb_note_last_trap(pqb_fault_note *note) {
    const uintptr_t machine_ecall = 11;
    uintptr_t cause = 0;
    uintptr_t pc = 0;
    __asm__ volatile("csrr %0, mcause\n csrr %1, mepc" : "=r"(cause), "=r"(pc));
    if ((intptr_t)cause > 0 && cause != machine_ecall) {
        pqb_note_fault(note, cause, pc);
    }
}
#endif

#endif
