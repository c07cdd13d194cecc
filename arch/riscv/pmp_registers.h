/* The core's own PMP registers. */
#ifndef PQB_ARCH_PMP_REGISTERS_H
#define PQB_ARCH_PMP_REGISTERS_H

#include <stddef.h>

#include "lib/format/pmp.h"

_Static_assert(PQB_PMP_ENTRIES == 16 &&
                   offsetof(pqb_pmp_registers, config) == 16 * sizeof(uintptr_t),
               "the assembly relies on this layout");

/* Neither uses `count`. */
void pqb_pmp_write(const pqb_pmp_registers *registers);
void pqb_pmp_read(pqb_pmp_registers *registers);

#endif
