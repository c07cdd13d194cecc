#include "lib/format/pmp.h"

#include "lib/crypto/bytes.h"

typedef struct {
    pqb_pmp *pmp;
    uint32_t used;
    uint32_t limit;
    uint32_t lock;
    uint32_t top; /* where a top-of-range entry would start if it came next */
} plan;

static bool add_entry(plan *self, uint32_t address, uint32_t config) {
    if (self->used == self->limit) {
        return false;
    }
    self->pmp->address[self->used] = address;
    self->pmp->config[self->used++] = (uint8_t)(config | self->lock);
    return true;
}

static bool add_range(plan *self, uint32_t start, uint32_t end, uint32_t access) {
    const uint32_t size = end - start;
    const bool follows = self->top == start;
    if (!follows && size >= 8 && (size & (size - 1)) == 0 && start % size == 0) {
        return add_entry(self, start >> 2 | (size / 8 - 1), access | PQB_PMP_NAPOT);
    }
    self->top = end;
    return (follows || add_entry(self, start >> 2, PQB_ACCESS_NONE)) &&
           add_entry(self, end >> 2, access | PQB_PMP_TOR);
}

static bool map_valid(const pqb_memory_map *map) {
    for (uint32_t i = 0; i < map->count; i++) {
        const pqb_area *area = &map->areas[i];
        if (area->end <= area->start || (area->start | area->end) % 4 != 0 ||
            (unsigned)area->kind >= PQB_AREA_KINDS || (i > 0 && area->start < area[-1].end)) {
            return false;
        }
    }
    return map->count != 0 && map->pmp_entries <= PQB_PMP_ENTRIES;
}

bool pqb_pmp_plan(pqb_pmp *pmp, const pqb_memory_map *map, pqb_handoff handoff, bool trial) {
    pqb_fill(pmp, 0, sizeof *pmp);
    if ((unsigned)handoff >= PQB_HANDOFF_COUNT || !map_valid(map)) {
        return false;
    }
    const bool locked = handoff == PQB_HANDOFF_LOCKED;
    const uint8_t without_entry = locked ? PQB_ACCESS_ALL : PQB_ACCESS_NONE;
    plan self = {.pmp = pmp, .limit = map->pmp_entries, .lock = locked ? PQB_PMP_LOCKED : 0};
    for (uint32_t i = 0; i < map->count;) {
        const pqb_area *first = &map->areas[i];
        const uint8_t access = pqb_area_access(first->kind, handoff, trial);
        /* Neighbours with the same access share an entry. */
        uint32_t end = first->end;
        for (i++; i < map->count && map->areas[i].start == end &&
                  pqb_area_access(map->areas[i].kind, handoff, trial) == access;
             i++) {
            end = map->areas[i].end;
        }
        if (access != without_entry && !add_range(&self, first->start, end, access)) {
            return false;
        }
    }
    for (uint32_t i = self.used; map->any_entry_permits && i < self.limit; i++) {
        pmp->config[i] = (uint8_t)self.lock;
    }
    return true;
}
