/* The monitor's traps, in place of firmware/monitor/monitor.c. The C3 has no mie to mask interrupts
 * with, and the interrupt controllers are not the application's, so no M-mode is imitated here: an
 * application makes calls, and any other trap is a fault. */
#include "firmware/monitor/monitor.h"

#include "arch/riscv/csr.h"
#include "arch/riscv/handoff.h"
#include "firmware/bootloader/resident.h"
#include "ports/esp32/chip.h"
#include "ports/esp32/hardware.h"

enum {
    A0 = 10,
    CALL_SIZE = 8, /* ecall and its mark */
};

pqb_memory_map pqb_monitor_map;

void pqb_monitor_start(uintptr_t entry) {
    pqb_platform.memory_map(pqb_this_boot.device.layout, &pqb_monitor_map);
    pqb_handoff_monitor(entry, pqb_platform.instructions);
}

/* An application runs only from the image. The C3 reads it at another address than it fetches. */
static bool is_marked(uintptr_t ecall) {
    const pqb_area image = esp_image_area(ESP_WINDOW, pqb_this_boot.device.layout);
    if (ecall < image.start || ecall > image.end - CALL_SIZE) {
        return false;
    }
    const uint16_t *halves = (const uint16_t *)(pqb_esp_data_window + (ecall - ESP_WINDOW));
    return (halves[2] | (uint32_t)halves[3] << 16) == PQB_CALL_MARK;
}

void pqb_monitor_trap(pqb_frame *frame) {
    const uintptr_t cause = PQB_CSR_READ(mcause);
    const uintptr_t pc = PQB_CSR_READ(mepc);
    if (cause == PQB_MCAUSE_USER_ECALL && is_marked(pc)) {
        PQB_CSR_WRITE(mepc, pc + CALL_SIZE);
        const pqb_call_result result = pqb_monitor_serve(&frame->x[A0]);
        frame->x[A0] = result.status;
        frame->x[A0 + 1] = result.value;
        return;
    }
    if (cause == PQB_MCAUSE_FETCH_FAULT || cause == PQB_MCAUSE_LOAD_FAULT ||
        cause == PQB_MCAUSE_STORE_FAULT) {
        /* The device resets whether or not this is stored. */
        pqb_store_raise_threat(&pqb_this_boot.store,
                               pqb_store_state(&pqb_this_boot.store)->threat + 1U);
        (void)pqb_store_commit(&pqb_this_boot.store);
    }
    pqb_board_trap();
}
