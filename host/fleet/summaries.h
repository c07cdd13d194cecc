/* Each device's row in a narrow table, by which devices are searched and counted: its name, tags,
 * battery band and situation (see situations.h). Only a change to one of those writes it. */
#ifndef PQB_HOST_FLEET_SUMMARIES_H
#define PQB_HOST_FLEET_SUMMARIES_H

#include "host/fleet/fleet.h"

bool summary_insert(fleet *self, const fleet_device *device);

/* Whether the device's report has changed, since its lock, in a way that matters here. */
bool summary_is_stale(const fleet_device *device);

/* For these two the device's report must be locked. The first reads the device afresh. */
bool summary_refresh(fleet *self, const uint8_t id[PQB_DEVICE_ID_SIZE]);
bool summary_save_labels(fleet *self, const fleet_device *device);

/* After migrations: works out each situation that they left as 0, and that device's attempts. */
bool summaries_fill(db *in);

#endif
