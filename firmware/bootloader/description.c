/* The board's description, as the build gives it. This file is compiled for each board. */
#include "pqboot/port/description.h"

#include "board_description.h"

const pqb_layout_record pqb_this_layout = {PQB_LAYOUT_MARK, PQB_BOARD_LAYOUT};

void pqb_this_memory_map(pqb_memory_map *map) {
    /* The record may have been rewritten, so the compiler must not use the values that it sees. */
    const pqb_layout *layout = &pqb_this_layout.layout;
    __asm__("" : "+r"(layout));
    const pqb_area areas[] = PQB_BOARD_AREAS(layout);
    _Static_assert(sizeof areas / sizeof areas[0] <= PQB_MAX_AREAS, "board.ini has too many areas");
    pqb_memory_map_set(map, areas, sizeof areas / sizeof areas[0], PQB_BOARD_PMP_ENTRIES);
    map->any_entry_permits = PQB_BOARD_PMP_ANY_ENTRY_PERMITS;
}
