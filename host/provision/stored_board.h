/* The board in device.json and identity.json. A shipped one is there by name, in format version 1.
 * Any other carries its description, in version 2, so that the port's folder is not needed again.
 */
#ifndef PQB_HOST_PROVISION_STORED_BOARD_H
#define PQB_HOST_PROVISION_STORED_BOARD_H

#include <jansson.h>

#include "host/image/board/board.h"

enum {
    STORED_BOARD_LATEST = 2
};

/* Sets "format_version" and "board", and "description" and "layout" if the board needs them. */
void board_store(json_t *object, const board *target);

/* `likely` may be NULL. If it is the stored board, no description has to be parsed. */
bool board_restore(const char *path, const json_t *object, const board *likely, board *out);

#endif
