/* The wake path: from reset into a wake program. It needs only pqb_this_port and the board's
 * description, so a loader can take it before it has loaded the bootloader. */
#ifndef PQB_FIRMWARE_WAKE_PATH_H
#define PQB_FIRMWARE_WAKE_PATH_H

#include "pqboot/port/port.h"

/* Returns only if the boot must be full. */
void pqb_wake_try(const pqb_inputs *inputs);

/* Every trap of a wake program under the `monitor` hand-off. It is given a0 to a2, and mcause. */
_Noreturn void pqb_wake_trap(uintptr_t call, uintptr_t request, uintptr_t argument,
                             uintptr_t cause);

#endif
