#include "arch/riscv/handoff.h"
#include "arch/riscv/stop.h"
#include "firmware/monitor/traps.h"
#include "lib/crypto/bytes.h"

pqb_memory_map pqb_monitor_map __attribute__((section(".monitor")));

void pqb_monitor_start(uintptr_t entry) {
    pqb_memory_map *map = &pqb_monitor_map;
    pqb_area code = {0};
    pqb_this_memory_map(map);
    for (const pqb_area *area = map->areas; area < map->areas + map->count; area++) {
        if (area->kind == PQB_AREA_IMAGE && entry >= area->start && entry < area->end) {
            code = *area;
        }
    }
    if (pqb_this_port.shared->mailbox.magic == PQB_MAILBOX_ANSWERED) {
        pqb_monitor_wipe_stack();
    }
    pqb_monitor_begin_traps(&code);
    pqb_handoff_monitor(entry, pqb_this_port.instructions_at_handoff);
}

void pqb_monitor_raise_threat(void) {
    const pqb_service services = pqb_services_behind(NULL);
    const uint32_t level = pqb_min(pqb_store_state(services.store)->threat + 1U, PQB_THREAT_HIGH);
    const uintptr_t report[6] = {PQB_CALL_SERVICE, PQB_REQUEST_REPORT_THREAT, level};
    if (pqb_monitor_serve(report).status != PQB_OK) {
        pqb_stop_fault();
    }
}

void pqb_monitor_stop_for(uintptr_t cause, uintptr_t pc) {
    pqb_note_fault(&pqb_this_port.shared->fault, cause, pc);
    pqb_stop_fault();
}
