/* Check-ins and an update, measured on an emulated device against a real server. */
#ifndef PQB_HOST_LAB_TRAFFIC_H
#define PQB_HOST_LAB_TRAFFIC_H

#include "host/lab/lab.h"
#include "host/lab/projection.h"

enum {
    /* Signing takes a random number of attempts, so a full check-in is the mean of so many. */
    TRAFFIC_FULL_SAMPLES = 6,
};

/* Fills in each event. An update has `fix_size` new bytes, and is left out if that is 0. */
bool traffic_measure(lab *site, const energy_profile *profile, uint32_t fix_size,
                     projection_event events[EVENT_COUNT]);

#endif
