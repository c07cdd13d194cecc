/* Between the parts of the monitor. Its traps come in two kinds, and a bootloader links one:
 * virtual_traps.c shows the application a core with M-mode, and plain_traps.c only takes calls. */
#ifndef PQB_FIRMWARE_MONITOR_TRAPS_H
#define PQB_FIRMWARE_MONITOR_TRAPS_H

#include "arch/riscv/csr.h"
#include "firmware/monitor/monitor.h"

enum {
    PQB_FRAME_A0 = 10,
    PQB_ECALL_SIZE = 4,
    PQB_CALL_SIZE = 8, /* ecall and its mark */
};

/* The application's registers. x[0] is not kept. */
typedef struct {
    uintptr_t x[32];
} pqb_frame;

/* The board's map, from when the monitor starts. */
extern pqb_memory_map pqb_monitor_map;

/* Each kind has these two. The first is told where the application's instructions are. The second
 * handles one trap, and leaves in mepc where the application goes on. */
void pqb_monitor_begin_traps(const pqb_area *code);
void pqb_monitor_trap(pqb_frame *frame);

extern uintptr_t __stack_bottom[];

/* Clears the stack below the caller, where a service leaves what would open its check-in (P7). */
static inline __attribute__((always_inline)) void pqb_monitor_wipe_stack(void) {
    volatile uintptr_t *top = NULL;
    __asm__ volatile("mv %0, sp" : "=r"(top) : : "memory");
    for (volatile uintptr_t *word = __stack_bottom; word < top; word++) {
        *word = 0;
    }
}

/* One level up. At the highest the state stays as it is, so a crash loop writes no flash. */
void pqb_monitor_raise_threat(void);

/* An access that the PMP forbids raises the threat level. */
static inline __attribute__((always_inline)) void pqb_monitor_note_trap(uintptr_t cause) {
    if (cause == PQB_MCAUSE_FETCH_FAULT || cause == PQB_MCAUSE_LOAD_FAULT ||
        cause == PQB_MCAUSE_STORE_FAULT) {
        pqb_monitor_raise_threat();
    }
}

/* Resets the board for a trap that the application cannot take. */
_Noreturn void pqb_monitor_stop_for(uintptr_t cause, uintptr_t pc);

/* Does one of the calls of pqboot/monitor.h. `a` is the registers from a0 on. */
pqb_call_result pqb_monitor_serve(const uintptr_t a[6]);

/* Answers the call whose ecall is at `pc`. */
static inline __attribute__((always_inline)) void pqb_monitor_answer(pqb_frame *frame,
                                                                     uintptr_t pc) {
    PQB_CSR_WRITE(mepc, pc + PQB_CALL_SIZE);
    const pqb_call_result result = pqb_monitor_serve(&frame->x[PQB_FRAME_A0]);
    frame->x[PQB_FRAME_A0] = result.status;
    frame->x[PQB_FRAME_A0 + 1] = result.value;
}

#endif
