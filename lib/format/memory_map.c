#include "lib/format/memory_map.h"

enum {
    R = PQB_ACCESS_READ,
    W = PQB_ACCESS_WRITE,
    X = PQB_ACCESS_EXECUTE,
};

/* Under `locked`, then under `monitor`. The monitor writes flash on the application's behalf. */
static const uint8_t accesses[PQB_AREA_KINDS][PQB_HANDOFF_COUNT] = {
    [PQB_AREA_HIDDEN] = {0, 0},
    [PQB_AREA_BOOTLOADER] = {R | X, 0},
    [PQB_AREA_IMAGE] = {R | X, R | X},
    [PQB_AREA_TRAILER] = {R | W, R},
    [PQB_AREA_SECONDARY] = {R | W, R},
    [PQB_AREA_APP_RAM] = {R | W | X, R | W},
    [PQB_AREA_APP_DEVICES] = {R | W | X, R | W},
    [PQB_AREA_DATA] = {R | W, R},
};

void pqb_memory_map_set(pqb_memory_map *map, const pqb_area *areas, uint32_t count,
                        uint32_t pmp_entries) {
    map->count = 0;
    map->pmp_entries = pmp_entries;
    map->any_entry_permits = false;
    for (uint32_t i = 0; i < count && count <= PQB_MAX_AREAS; i++) {
        if (areas[i].start != areas[i].end) {
            map->areas[map->count++] = areas[i];
        }
    }
}

uint8_t pqb_area_access(pqb_area_kind kind, pqb_handoff handoff, bool trial) {
    /* On trial the secondary slot holds the image to revert to. */
    return trial && kind == PQB_AREA_SECONDARY ? R : accesses[kind][handoff];
}

bool pqb_memory_allows(const pqb_memory_map *map, uintptr_t start, uintptr_t size, uint8_t access) {
    /* The range is used up area by area, so no sum can wrap. */
    for (uint32_t i = 0; i < map->count && size > 0; i++) {
        const pqb_area *area = &map->areas[i];
        if (start >= area->start && start < area->end && area->kind != PQB_AREA_APP_DEVICES &&
            (accesses[area->kind][PQB_HANDOFF_MONITOR] & access) == access) {
            size -= size < area->end - start ? size : area->end - start;
            start = area->end;
        }
    }
    return size == 0;
}
