/* The `locked` hand-off: the application runs in M-mode, behind PMP entries that hold until reset.
 */
#ifndef PQB_ARCH_HANDOFF_H
#define PQB_ARCH_HANDOFF_H

#include "arch/riscv/pmp.h"

/* Wipes the bootloader's RAM from `ram` up to `ram_end`, both multiples of 32. Then it sets and
 * reads back the PMP, clears the registers and jumps to `entry`. `instructions` takes the count
 * from reset up to and including that jump; it may lie in memory that the PMP is about to hide. */
_Noreturn void pqb_handoff_locked(uintptr_t entry, const pqb_pmp *pmp, void *ram, void *ram_end,
                                  uint32_t *instructions);

#endif
