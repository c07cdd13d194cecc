/* The M-mode that an application under the monitor believes it has: the trap registers, mret and
 * wfi, done by trap and emulate. None of it reaches a real register but mie and mepc. */
#ifndef PQB_FIRMWARE_MONITOR_VIRTUAL_CORE_H
#define PQB_FIRMWARE_MONITOR_VIRTUAL_CORE_H

#include <stddef.h>

#include "firmware/monitor/traps.h"

/* All zero at the start. */
typedef struct {
    uintptr_t mstatus; /* MIE and MPIE */
    uintptr_t mie;
    uintptr_t mtvec;
    uintptr_t mscratch;
    uintptr_t mepc;
    uintptr_t mcause;
    uintptr_t mtval;
} pqb_virtual_core;
_Static_assert(offsetof(pqb_virtual_core, mie) == sizeof(uintptr_t) &&
                   sizeof(pqb_virtual_core) == 7 * sizeof(uintptr_t),
               "monitor_status.S relies on this layout");

/* The application's. monitor_status.S holds it, and does the instructions on mstatus itself. */
extern pqb_virtual_core pqb_monitor_core;

/* Does the instruction that trapped. False, with nothing changed, if it is illegal here too. */
bool pqb_virtual_execute(pqb_virtual_core *core, pqb_frame *frame, uint32_t instruction);

/* Sends the trap to the application's vector. False if it has none that can run. */
bool pqb_virtual_trap(pqb_virtual_core *core, uintptr_t cause);

/* Reads a register that tells only about the core: its identity, a counter or mip. False for any
 * other. A core that lacks some of them needs plain_traps.c. */
bool pqb_plain_csr_read(uint32_t number, uintptr_t *value);

#endif
