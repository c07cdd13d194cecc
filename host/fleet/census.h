/* A whole fleet in memory, and what the commands show of it. */
#ifndef PQB_HOST_FLEET_CENSUS_H
#define PQB_HOST_FLEET_CENSUS_H

#include <jansson.h>

#include "host/fleet/rollout.h"

typedef struct {
    const fleet_release *release;
    int64_t devices[STAGE_OUTSIDE + 1]; /* at each stage */
    int64_t failures;
} release_tally;

/* Start with {0}. */
typedef struct {
    const fleet *fleet;
    const fleet_device *devices;
    size_t count;
    const release_tally *releases; /* in the order of preference, without extracts */
    size_t release_count;
    buffer memory;
    buffer rejected;
    buffer tallies;
} census;

bool census_take(census *self, fleet *from);
void census_free(census *self);
#define AUTO_CENSUS __attribute__((cleanup(census_free))) census

/* Each is a flat object, whose keys are always the same and in the same order. */
json_t *census_device(const census *self, const fleet_device *device);
json_t *census_release(const census *self, const release_tally *tally);

/* NULL if there is no release with this number. */
const release_tally *census_find(const census *self, int64_t number);

typedef struct {
    obstacle why;
    size_t devices;
} blockage;

/* Appends a blockage for each thing that keeps the release from devices of its class, whatever its
 * percentage, since that may be raised later. */
void census_blockages(const census *self, const fleet_release *release, buffer *found);

/* "release 2 (version 1.1.0+0, bundle epoch 3)". The caller frees it. */
char *release_title(const fleet_release *release);

#endif
