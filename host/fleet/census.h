/* A whole fleet in memory, and what the commands show of it. */
#ifndef PQB_HOST_FLEET_CENSUS_H
#define PQB_HOST_FLEET_CENSUS_H

#include <jansson.h>

#include "host/fleet/rollout.h"

/* Start with {0}. */
typedef struct {
    const fleet *fleet;
    const fleet_device *devices;
    size_t count;
    buffer memory;
    buffer rejected;
} census;

bool census_take(census *self, fleet *from);
void census_free(census *self);
#define AUTO_CENSUS __attribute__((cleanup(census_free))) census

/* Each is a flat object, whose keys are always the same and in the same order. */
json_t *census_device(const census *self, const fleet_device *device);
json_t *census_release(const census *self, const fleet_release *release);

/* "release 2 (version 1.1.0+0, bundle epoch 3)". The caller frees it. */
char *release_title(const fleet_release *release);

#endif
