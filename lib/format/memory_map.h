/* What an application may do with the areas of a memory map, under each hand-off. */
#ifndef PQB_LIB_FORMAT_MEMORY_MAP_H
#define PQB_LIB_FORMAT_MEMORY_MAP_H

#include "pqboot/port/memory_map.h"
#include "pqboot/types.h"

/* The first three are a PMP entry's own bits. */
enum {
    PQB_ACCESS_NONE = 0,
    PQB_ACCESS_READ = 0x01,
    PQB_ACCESS_WRITE = 0x02,
    PQB_ACCESS_EXECUTE = 0x04,
    PQB_ACCESS_ALL = 0x07,
};

uint8_t pqb_area_access(pqb_area_kind kind, pqb_handoff handoff, bool trial);

/* Whether an application under the monitor has this access to every byte of a range, and all of it
 * is memory. An empty range passes wherever it is. */
bool pqb_memory_allows(const pqb_memory_map *map, uintptr_t start, uintptr_t size, uint8_t access);

#endif
