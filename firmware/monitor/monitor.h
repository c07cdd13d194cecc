/* The resident monitor. It runs the application in U-mode, on what looks like a core that has only
 * M-mode. It is never interrupted, so nothing changes between a check and its use. */
#ifndef PQB_FIRMWARE_MONITOR_MONITOR_H
#define PQB_FIRMWARE_MONITOR_MONITOR_H

#include <stdbool.h>

#include "lib/format/memory_map.h"
#include "pqboot/monitor.h"

/* The application's registers. x[0] is not kept. */
typedef struct {
    uintptr_t x[32];
} pqb_frame;

/* The board's map, from when the monitor starts. */
extern pqb_memory_map pqb_monitor_map;

/* The PMP must be set already. */
_Noreturn void pqb_monitor_start(uintptr_t entry);

/* Handles one trap, and leaves in mepc where the application goes on. */
void pqb_monitor_trap(pqb_frame *frame);

/* Does one of the calls of pqboot/monitor.h. `a` is the registers from a0 on. */
pqb_call_result pqb_monitor_serve(const uintptr_t a[6]);

#endif
