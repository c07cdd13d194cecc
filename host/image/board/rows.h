/* What lies where in a board's flash. */
#ifndef PQB_HOST_IMAGE_BOARD_ROWS_H
#define PQB_HOST_IMAGE_BOARD_ROWS_H

#include <stddef.h>

#include "host/image/board/board.h"

enum {
    LAYOUT_MAX_ROWS = 12 + PQB_MAX_PARTITIONS,
    ESP_LOADER_ROOM = 0x8000, /* at the start of the flash */
};

typedef struct {
    char name[32];
    pqb_region region;
    bool is_partition;
    const char *section; /* with `key`: where the description places it */
    const char *key;
} layout_row;

/* The regions, in order of address. */
size_t layout_rows(const board *target, layout_row rows[LAYOUT_MAX_ROWS]);

/* The end of the last region. */
uint32_t layout_end(const board *target);

/* NULL, or text to free that says why `row` cannot lie where it does. */
char *layout_find_misplaced(const board *target, layout_row *row);

#endif
