/* How many devices are at each stage of a release. The work grows with the number of situations
 * (see situations.h), and with the number of devices only for a release that is offered to a share.
 */
#ifndef PQB_HOST_FLEET_PROGRESS_H
#define PQB_HOST_FLEET_PROGRESS_H

#include "host/fleet/rollout.h"
#include "host/fleet/situations.h"

typedef enum {
    COUNT_EXACTLY,
    COUNT_QUICKLY, /* in a large fleet, judges by a sample which devices a share has chosen */
} count_effort;

enum {
    QUICK_SAMPLE = 32768, /* devices; a smaller fleet is always counted exactly */
    MAX_BLOCKAGES = 12,
};

typedef struct {
    obstacle why;
    int64_t devices;
} blockage;

typedef struct {
    const fleet_release *release;
    bool foresees; /* the caller sets it: blockages are those at 100 %, of devices ahead too */
    int64_t devices[STAGE_OUTSIDE + 1]; /* at each stage */
    int64_t running;
    int64_t absent; /* of those that wait: silent, or never seen */
    bool is_estimate;
    blockage blockages[MAX_BLOCKAGES];
} release_progress;

/* How many devices the release concerns. */
int64_t progress_devices(const release_progress *progress);

/* Fills in each, which has only its `release` set. It goes by the releases as they are in memory.
 * `also`, which may be NULL, sees each situation too. Call it inside a snapshot. */
bool progress_count(fleet *self, release_progress *each, size_t count, count_effort effort,
                    const situation_visitor *also);

/* The same for one release, in a snapshot of its own. */
bool progress_of(fleet *self, const fleet_release *release, count_effort effort,
                 release_progress *progress);

#endif
