/* What a device's check-ins show together, and no one of them alone: that it was rolled back, or
 * that it is two devices. */
#ifndef PQB_HOST_FLEET_HISTORY_H
#define PQB_HOST_FLEET_HISTORY_H

#include "host/fleet/fleet.h"

/* Where the device would be marked as having come, with a bundle of that rank and those keys. Only
 * new keys let the counter begin again. */
high_mark high_mark_after(const high_mark *peak, int64_t rank, const image_keys *keys);

/* The mask of evidence checks that software fails for being behind the mark. */
unsigned high_mark_check(const high_mark *peak, const software *runs, const image_keys *keys);

/* Adds an authentic check-in to the trail. True if it shows a second device with this identity. */
bool trail_shows_clone(sequence_trail *trail, const uint8_t token[SEQUENCE_SIZE],
                       int64_t nonce_made, int64_t now);

/* Takes back the finding that a device is cloned, inside the caller's transaction. */
bool device_forget_clone(fleet *self, fleet_device *device);

#endif
