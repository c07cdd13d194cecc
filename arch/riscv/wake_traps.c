/* What wake_start.S calls before the variables have their values. */
#include "arch/riscv/csr.h"
#include "pqboot/app_board.h"

void pqb_program_trap(void);
void pqb_wake_catch_traps(void);

/* Under `monitor` a wake program has no CSRs, and its traps are the bootloader's. */
void pqb_wake_catch_traps(void) {
    if (pqb_board.shared->status.handoff == PQB_HANDOFF_LOCKED) {
        PQB_CSR_WRITE(mtvec, (uintptr_t)pqb_program_trap);
    }
}
