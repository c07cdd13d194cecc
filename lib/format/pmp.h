/* Turning a board's memory map into PMP registers (RISC-V privileged specification, 3.7). This is
 * plain C: the host runs it too, to know what a device's evidence should say. */
#ifndef PQB_LIB_FORMAT_PMP_H
#define PQB_LIB_FORMAT_PMP_H

#include "lib/format/memory_map.h"

enum {
    /* Those that a plan leaves unused are zero, which is also what a core with fewer reads. */
    PQB_PMP_ENTRIES = 16,

    PQB_PMP_TOR = 0x08,
    PQB_PMP_NAPOT = 0x18,
    PQB_PMP_LOCKED = 0x80,
};

typedef struct {
    uint32_t address[PQB_PMP_ENTRIES];
    _Alignas(8) uint8_t config[PQB_PMP_ENTRIES];
} pqb_pmp;

/* The first `count` PMP entries, as read back from the registers. */
typedef struct {
    uintptr_t address[PQB_PMP_ENTRIES];
    uint8_t config[PQB_PMP_ENTRIES];
    uint32_t count;
} pqb_pmp_registers;

/* The registers that an application runs behind: under `locked` a list of what is restricted, and
 * under `monitor` a list of what is allowed. Entries start at 0, have no gaps and never overlap.
 * False if the hand-off is unknown, or the map is not valid or needs too many entries. */
bool pqb_pmp_plan(pqb_pmp *pmp, const pqb_memory_map *map, pqb_handoff handoff, bool trial);

#endif
