/* The wake path, which pqboot/port/wake.h leads into. */
#ifndef PQB_FIRMWARE_WAKE_PATH_H
#define PQB_FIRMWARE_WAKE_PATH_H

#include "pqboot/port/wake.h"

/* Every trap of a wake program under the `monitor` hand-off. It is given a0 to a2, and mcause. */
_Noreturn void pqb_wake_trap(uintptr_t call, uintptr_t request, uintptr_t argument,
                             uintptr_t cause);

#endif
