/* How each device has fared with the releases that it was offered or has taken. A device counts
 * once for a release, by its latest outcome, and still counts after it has moved on. */
#ifndef PQB_HOST_FLEET_ATTEMPTS_H
#define PQB_HOST_FLEET_ATTEMPTS_H

#include "host/fleet/counts.h"

/* For these the device's report must be locked. */

/* Takes a rejection that has just been recorded, with all its strikes. */
bool attempt_reject(fleet *self, const rejection *item);

/* Brings them up to date with the device's report, and halts a release that now has to be. */
bool attempts_review(fleet *self, const fleet_device *device);

/* Makes those of a device that has none on record, from what it runs and has rejected. */
bool attempts_adopt(fleet *self, const fleet_device *device, rejections rejected);

#endif
