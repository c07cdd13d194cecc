/* Giving a board a flash layout of the user's. Whatever then takes the board follows that layout.
 * See docs/reference/layout.md. */
#ifndef PQB_HOST_IMAGE_LAYOUT_LAYOUT_H
#define PQB_HOST_IMAGE_LAYOUT_LAYOUT_H

#include <jansson.h>

#include "host/base/buffer.h"
#include "host/image/board/board.h"

/* Reads a board as board_load does, with the layout file at `path`. Either may be NULL. */
bool layout_board(const char *name_or_path, const char *path, board *out);

/* Adds the key "layout" to a stored object, unless the layout is the board's own. */
void layout_store(json_t *object, const board *target);

/* Gives a board with its own layout the one that layout_store left in an object, checked again. */
bool layout_restore(const char *path, const json_t *object, board *target);

/* Puts the board's layout into the record that its bootloader reads it from. A bootloader that was
 * built with another layout than the description's is refused. */
bool layout_install(const board *target, const char *path, buffer *bootloader);

#endif
