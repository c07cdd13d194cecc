#include "firmware/monitor/monitor.h"

#include "arch/riscv/csr.h"
#include "arch/riscv/handoff.h"
#include "firmware/bootloader/resident.h"
#include "firmware/monitor/virtual_core.h"
#include "lib/crypto/bytes.h"

enum {
    A0 = 10,
    A1 = 11,
    ECALL_SIZE = 4,
    MARK_SIZE = 4,
};

static uintptr_t code_end __attribute__((section(".monitor")));

pqb_memory_map pqb_monitor_map __attribute__((section(".monitor")));

void pqb_monitor_start(uintptr_t entry) {
    pqb_memory_map *map = &pqb_monitor_map;
    pqb_platform.memory_map(pqb_platform.port->flash.layout, map);
    pqb_monitor_core = (pqb_virtual_core){0};
    code_end = 0;
    for (uint32_t i = 0; i < map->count; i++) {
        if (map->areas[i].kind == PQB_AREA_IMAGE) {
            code_end = map->areas[i].end;
        }
    }
    pqb_handoff_monitor(entry, pqb_platform.instructions);
}

/* The four bytes at an instruction that ran or at the one after it; 0 past the image's end. */
static inline __attribute__((always_inline)) uint32_t code_at(uintptr_t address) {
    const uint16_t *halves = (const uint16_t *)address;
    return address + 4 <= code_end ? halves[0] | (uint32_t)halves[1] << 16 : 0;
}

/* One level up. At the highest the state stays as it is, so a crash loop writes no flash. */
static void raise_threat(void) {
    const uint32_t level =
        pqb_min(pqb_store_state(&pqb_this_boot.store)->threat + 1U, PQB_THREAT_HIGH);
    const uintptr_t report[6] = {PQB_CALL_SERVICE, PQB_REQUEST_REPORT_THREAT, level};
    if (pqb_monitor_serve(report).status != PQB_OK) {
        pqb_board_trap();
    }
}

/* Apart from pqb_monitor_trap, so that calls do not pay for its registers. */
__attribute__((noinline)) static void pass_on(pqb_frame *frame, uintptr_t cause, uintptr_t pc) {
    if (cause == PQB_MCAUSE_ILLEGAL && pqb_virtual_execute(&pqb_monitor_core, frame, code_at(pc))) {
        return;
    }
    if (cause == PQB_MCAUSE_FETCH_FAULT || cause == PQB_MCAUSE_LOAD_FAULT ||
        cause == PQB_MCAUSE_STORE_FAULT) {
        raise_threat();
    }
    if (!pqb_virtual_trap(&pqb_monitor_core, cause)) {
        pqb_board_trap();
    }
}

void pqb_monitor_trap(pqb_frame *frame) {
    const uintptr_t cause = PQB_CSR_READ(mcause);
    const uintptr_t pc = PQB_CSR_READ(mepc);
    if (cause != PQB_MCAUSE_USER_ECALL || code_at(pc + ECALL_SIZE) != PQB_CALL_MARK) {
        pass_on(frame, cause, pc);
        return;
    }
    PQB_CSR_WRITE(mepc, pc + ECALL_SIZE + MARK_SIZE);
    const pqb_call_result result = pqb_monitor_serve(&frame->x[A0]);
    frame->x[A0] = result.status;
    frame->x[A1] = result.value;
}
