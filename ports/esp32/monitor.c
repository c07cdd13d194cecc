/* The monitor's traps, in place of arch/riscv/monitor.c. The C3 has no mie to mask interrupts with,
 * and the interrupt controllers are not the application's, so no M-mode is imitated here: an
 * application makes calls, and any other trap is a fault. */
#include "arch/riscv/monitor.h"

#include "arch/riscv/csr.h"
#include "arch/riscv/handoff.h"
#include "arch/riscv/resident.h"

enum {
    A0 = 10,
    CALL_SIZE = 8, /* ecall and its mark */
};

pqb_memory_map pqb_monitor_map;

void pqb_monitor_start(uintptr_t entry) {
    pqb_platform.memory_map(pqb_this_boot.layout, &pqb_monitor_map);
    pqb_handoff_monitor(entry, pqb_platform.instructions);
}

void pqb_monitor_trap(pqb_frame *frame) {
    const uintptr_t cause = PQB_CSR_READ(mcause);
    if (cause == PQB_MCAUSE_USER_ECALL) {
        PQB_CSR_WRITE(mepc, PQB_CSR_READ(mepc) + CALL_SIZE);
        const pqb_call_result result = pqb_monitor_serve(&frame->x[A0]);
        frame->x[A0] = result.status;
        frame->x[A0 + 1] = result.value;
        return;
    }
    if (cause == PQB_MCAUSE_FETCH_FAULT || cause == PQB_MCAUSE_LOAD_FAULT ||
        cause == PQB_MCAUSE_STORE_FAULT) {
        /* The device resets whether or not this is stored. */
        pqb_raise_threat(&pqb_this_boot, pqb_this_boot.state.threat + 1U);
        (void)pqb_commit(&pqb_this_boot);
    }
    pqb_board_trap();
}
