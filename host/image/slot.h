/* The slot that `sign` makes an image for: the board's, or one that imgtool's options describe. */
#ifndef PQB_HOST_IMAGE_SLOT_H
#define PQB_HOST_IMAGE_SLOT_H

#include "host/cli/cli.h"
#include "host/image/board/board.h"
#include "host/image/input/segments.h"
#include "host/image/padding.h"

typedef struct {
    const board *board;
    firmware_slot place;
    uint32_t capacity; /* the most that it holds of an image */
    bool pad;
    padding padding;
} target_slot;

/* Reads --board, --layout, --slot-address, --slot-size, --align, --erased-val, --pad and --confirm.
 */
bool slot_from_options(const cli_args *args, target_slot *slot);

/* Refuses an image that does not fit, with this status. */
bool slot_check_fit(const char *name, size_t image_size, uint32_t capacity, error_class status);

/* Warns of whatever would keep this image from working on the slot's board. */
void slot_warn(const target_slot *slot, uint32_t header_size, size_t image_size);

#endif
