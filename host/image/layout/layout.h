/* Boards with a flash layout of the user's. Such a board is a copy of the shipped one, and lasts
 * until the program ends, so whatever takes a board follows its layout. See docs/layout.md. */
#ifndef PQB_HOST_IMAGE_LAYOUT_LAYOUT_H
#define PQB_HOST_IMAGE_LAYOUT_LAYOUT_H

#include <jansson.h>

#include "host/base/buffer.h"
#include "host/image/board/board.h"

/* clang-format off */
#define LAYOUT_OPTION \
    {.name = "layout", .values = "FILE", .help = "the slot sizes and data partitions"}
/* clang-format on */

/* The board of a name and a layout file, either of which may be NULL. Fails with NULL. */
const board *layout_board(const char *board_name, const char *path);

/* The same board with a layout that is known to be good. */
const board *board_with_layout(const board *base, const pqb_layout *layout);

bool layouts_equal(const pqb_layout *a, const pqb_layout *b);

/* The most PMP entries that a hand-off takes, or 0 if the core has too few. */
uint32_t layout_pmp_entries(const board *target, pqb_handoff handoff);

/* Adds the key "layout" to a stored object, unless the board's layout is the shipped one. */
void layout_store(json_t *object, const board *target);

/* The board with the layout that layout_store left in an object, checked again. Fails with NULL. */
const board *layout_restore(const char *path, const json_t *object, const board *base);

/* Puts the board's layout into the record that the shipped bootloader reads it from. */
bool layout_install(const board *target, const char *path, buffer *bootloader);

/* The regions of flash, in order of address. */
typedef struct {
    char name[32];
    pqb_region region;
    bool is_partition;
} layout_row;

enum {
    LAYOUT_MAX_ROWS = 12 + PQB_MAX_PARTITIONS
};
size_t layout_rows(const board *target, layout_row rows[LAYOUT_MAX_ROWS]);

#endif
