/* The bootloader's ways to stop. Each calls the port's, and works with no stack to begin with. */
#ifndef PQB_ARCH_RISCV_STOP_H
#define PQB_ARCH_RISCV_STOP_H

#include <stddef.h>

#include "pqboot/port/port.h"

_Static_assert(offsetof(pqb_port, fault) == 8 * sizeof(void *) &&
                   offsetof(pqb_port, power_off) == 9 * sizeof(void *) &&
                   offsetof(pqb_port, pmp_failed) == 10 * sizeof(void *),
               "stop.S relies on this layout");

/* It is also a trap vector. */
_Noreturn void pqb_stop_fault(void);

_Noreturn void pqb_stop_power_off(void);

/* The PMP registers did not read back as they were written. */
_Noreturn void pqb_stop_pmp_failed(void);

#endif
