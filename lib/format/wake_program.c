#include "lib/format/wake_program.h"

/* Areas that need no entry are left out, which makes room for the program's. */
static void add_area(pqb_memory_map *map, pqb_handoff handoff, pqb_area area) {
    const bool is_open = area.kind == PQB_AREA_APP_RAM || area.kind == PQB_AREA_APP_DEVICES;
    if (area.start >= area.end ||
        (handoff == PQB_HANDOFF_LOCKED ? is_open : area.kind == PQB_AREA_HIDDEN)) {
        return;
    }
    if (map->count == PQB_MAX_AREAS) {
        map->pmp_entries = 0;
    } else {
        map->areas[map->count++] = area;
    }
}

bool pqb_wake_plan(pqb_pmp *pmp, const pqb_memory_map *map, pqb_handoff handoff,
                   const pqb_wake_ram *ram, uint32_t size) {
    /* The range ends before a last, partial word, whose other bytes are not checked. */
    const pqb_area program = {ram->address, ram->address + (size & ~3U), PQB_AREA_IMAGE};
    pqb_memory_map closed;
    /* Under `locked` all RAM can run, so the plan needs no more entries than the application's. */
    bool placed = handoff == PQB_HANDOFF_LOCKED;
    closed.count = 0;
    closed.pmp_entries = map->pmp_entries;
    closed.any_entry_permits = map->any_entry_permits;
    for (uint32_t i = 0; i < map->count; i++) {
        pqb_area area = map->areas[i];
        if (!ram->map_is_closed && area.kind != PQB_AREA_APP_RAM &&
            area.kind != PQB_AREA_APP_DEVICES) {
            area.kind = PQB_AREA_HIDDEN;
        }
        if (!placed && area.end > program.start) {
            placed = true;
            add_area(&closed, handoff, (pqb_area){area.start, program.start, area.kind});
            add_area(&closed, handoff, program);
            area.start = area.start > program.end ? area.start : program.end;
        }
        add_area(&closed, handoff, area);
    }
    return placed && pqb_pmp_plan(pmp, &closed, handoff, false);
}
