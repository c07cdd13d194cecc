/* Listing a fleet: all its devices and releases in memory, and the progress of each release. */
#ifndef PQB_HOST_FLEET_OVERVIEW_H
#define PQB_HOST_FLEET_OVERVIEW_H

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
} fleet_overview;

bool overview_take(fleet_overview *self, fleet *from);
void overview_free(fleet_overview *self);
#define AUTO_OVERVIEW __attribute__((cleanup(overview_free))) fleet_overview

typedef struct {
    size_t trusted; /* each device is one of these four */
    size_t untrusted;
    size_t unseen;
    size_t revoked;
    size_t alarms; /* of those that are not revoked, as is the next */
    size_t development;
} device_totals;

device_totals overview_totals(const fleet_overview *self);

/* Each is a flat object, whose keys are always the same and in the same order. */
json_t *overview_device(const fleet_overview *self, const fleet_device *device);
json_t *overview_release(const fleet_overview *self, const release_tally *tally);

/* NULL if there is no release with this number. */
const release_tally *overview_find(const fleet_overview *self, int64_t number);

typedef struct {
    obstacle why;
    size_t devices;
} blockage;

/* Appends a blockage for each thing that keeps the release from devices of its class, whatever its
 * percentage, since that may be raised later. */
void overview_blockages(const fleet_overview *self, const fleet_release *release, buffer *found);

/* "release 2 (version 1.1.0+0, bundle epoch 3)". The caller frees it. */
char *release_title(const fleet_release *release);

#endif
