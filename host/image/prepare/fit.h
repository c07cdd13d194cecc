/* Whether a program can be a board's firmware. An image does not say what it is for, so no step
 * after signing could notice. */
#ifndef PQB_HOST_IMAGE_PREPARE_FIT_H
#define PQB_HOST_IMAGE_PREPARE_FIT_H

#include "host/image/input/firmware.h"
#include "host/image/prepare/slot.h"
#include "host/image/sign.h"

/* Whether the payload says where its parts go and where it starts, as an ESP32's may. */
bool fit_is_loaded_by_segments(const board *target, span payload);

/* Refuses a program for another core or chip, and one that does not start at its first byte.
 * `request` has the payload that was found in `input`. */
bool fit_check(const char *name, const firmware *input, const target_slot *slot,
               const sign_request *request);

#endif
