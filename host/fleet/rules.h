/* The tables that say how each release goes out: its rules, the devices that it names, and its
 * notes. */
#ifndef PQB_HOST_FLEET_RULES_H
#define PQB_HOST_FLEET_RULES_H

#include "host/fleet/fleet.h"

/* Those of a new release. */
extern const rollout_rules default_rules;

/* For releases_load and release_save. */
bool rules_load(fleet *self);
bool rules_save(fleet *self, const fleet_release *release);

/* Replaces the devices that a release names. They count once the releases are loaded again. */
bool targets_save(fleet *self, int64_t release, const device_ref *devices, size_t count);
bool release_names(const fleet *self, const fleet_release *release,
                   const uint8_t id[PQB_DEVICE_ID_SIZE]);
/* Appends a device_id for each device that this release names or, for 0, that any does. */
void targets_list(const fleet *self, int64_t release, buffer *ids);

/* The share that comes after the present one, or 0. */
int64_t rules_next_stage(const fleet_release *release);

static inline double share_percent(int64_t share) {
    return (double)share / ONE_PERCENT;
}

/* What is too long to keep in memory. */
typedef struct {
    char author[NAME_SIZE];
    char halted_by[NAME_SIZE];
    char notes[NOTES_SIZE];
} release_texts;

/* A release that is not stored has empty ones. */
bool release_texts_read(fleet *self, int64_t release, release_texts *texts);
bool release_texts_save(fleet *self, int64_t release, const release_texts *texts);

#endif
