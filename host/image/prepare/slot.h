/* The slot that an image is made for: the board's, or any other that MCUboot could have. */
#ifndef PQB_HOST_IMAGE_PREPARE_SLOT_H
#define PQB_HOST_IMAGE_PREPARE_SLOT_H

#include "host/image/board/board.h"
#include "host/image/input/segments.h"
#include "host/image/padding.h"

typedef struct {
    const board *board;
    firmware_slot extent;
    uint32_t capacity; /* the most that it holds of an image */
    bool pad;
    padding padding;
} target_slot;

typedef struct {
    const board *board;
    firmware_slot extent;
    uint32_t write_unit; /* a power of two */
    uint32_t erased;     /* 0 or 0xFF */
    bool pad;            /* fill the slot, and end with the mark that requests an install */
    bool confirm;        /* the same, and set the image_ok mark */
} slot_request;

/* The board's primary slot, for the caller to alter. */
slot_request slot_of_board(const board *target);

target_slot slot_plan(const slot_request *request);

/* Refuses an image that does not fit, with a failure of this class. */
bool slot_check_fit(const char *name, size_t image_size, uint32_t capacity, error_class kind);

/* Warns of whatever would keep this image from working on the slot's board. */
void slot_warn(const target_slot *slot, uint32_t header_size, size_t image_size, buffer *warnings);

#endif
