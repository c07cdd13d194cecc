/* What a fleet does by itself as time passes. Every server does all of it, and any number may. */
#ifndef PQB_HOST_FLEET_SUPERVISION_H
#define PQB_HOST_FLEET_SUPERVISION_H

#include "host/fleet/silence.h"

/* Start with {0}. */
typedef struct {
    silence_sweep sweep;
    int64_t last_review;
    int64_t last_stages;
    int64_t stages_interval; /* longer in a fleet that takes longer to count */
} supervisor;

/* Call it a few times a second. It finds silent devices, halts releases, advances stages and drops
 * old history, a little at a time. */
bool fleet_supervise(fleet *self, supervisor *state);

#endif
