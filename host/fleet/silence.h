/* Noticing that a device has stopped checking in. */
#ifndef PQB_HOST_FLEET_SILENCE_H
#define PQB_HOST_FLEET_SILENCE_H

#include "host/fleet/fleet.h"

/* Takes the time between two reports into the later one's usual interval. */
void silence_learn(const device_report *before, device_report *after);

/* The seconds after a check-in within which the next must come. */
int64_t silence_allowance(const fleet_settings *settings, const device_report *report);

/* Start with {0}. */
typedef struct {
    device_id after;
    bool has_ended; /* the last step reached the end of the fleet, so the next begins again */
} silence_sweep;

/* Looks at the next thousand devices or so, and marks those that are overdue. It also notes that a
 * server is running, since no device can be blamed for a time when none was. */
bool silence_sweep_step(fleet *self, silence_sweep *sweep);

#endif
