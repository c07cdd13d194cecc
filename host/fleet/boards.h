/* The boards of a fleet's devices. A device's record names a shipped board. For any other it holds
 * the digest of a description that the fleet keeps, so two boards with one name stay apart. */
#ifndef PQB_HOST_FLEET_BOARDS_H
#define PQB_HOST_FLEET_BOARDS_H

#include "host/fleet/fleet.h"

/* Sets a new device's `board` and `layout`. */
bool device_set_board(fleet_device *device, const board *target);
/* Stores a description that the fleet lacks. */
bool fleet_keep_board(fleet *self, const board *target);

bool devices_have_one_layout(const fleet_device *a, const fleet_device *b);

/* The board that the device was enrolled with, and its layout. */
bool device_get_board(const fleet *self, const fleet_device *device, board *out);

/* The most that the device's slot holds. If its board cannot be read, that is recorded and there is
 * no limit. */
uint32_t device_capacity(const fleet *self, const fleet_device *device);

#endif
