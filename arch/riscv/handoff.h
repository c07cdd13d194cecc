/* The bootloader's last instructions. Both hand-offs clear the registers. `instructions` takes the
 * count from reset up to and including the jump. It may be NULL, or lie where the PMP hides it. */
#ifndef PQB_ARCH_HANDOFF_H
#define PQB_ARCH_HANDOFF_H

#include "arch/riscv/pmp_registers.h"
#include "pqboot/mailbox.h"

/* Wipes the bootloader's RAM, sets the lock bits, and jumps to `entry` in M-mode. The registers
 * must hold `pmp` already, but for those bits. If they do not end up as `pmp`, or can still be
 * changed, it wipes the mailbox and stops, because the answer in it may vouch for them. */
_Noreturn void pqb_handoff_locked(uintptr_t entry, uint32_t *instructions,
                                  const pqb_pmp_registers *pmp, pqb_mailbox *mailbox,
                                  const pqb_mailbox *mailbox_end);

/* Jumps to `entry` in U-mode, or stops if the core has none. From then on the stack is the
 * monitor's, and mtvec is the value of the constant pqb_monitor_mtvec. */
_Noreturn void pqb_handoff_monitor(uintptr_t entry, uint32_t *instructions);

/* The same two for a wake program. The first runs its last steps from the start of the bootloader's
 * RAM, where they stay, and hangs if the lock does not hold. The second uses pqb_wake_mtvec. */
_Noreturn void pqb_handoff_wake_locked(uintptr_t entry, uint32_t *instructions,
                                       const pqb_pmp_registers *pmp);
_Noreturn void pqb_handoff_wake_monitor(uintptr_t entry, uint32_t *instructions);

#endif
