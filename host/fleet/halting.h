/* When a release has failed, and stopping it then. */
#ifndef PQB_HOST_FLEET_HALTING_H
#define PQB_HOST_FLEET_HALTING_H

#include "host/fleet/counts.h"

/* Start with {0}. */
typedef struct {
    int64_t succeeded; /* devices, as are the next two */
    int64_t failed;
    int64_t new_failures; /* since it was last resumed */
    int64_t rejections;   /* how often it was dropped or reverted */
    buffer reasons;       /* a count_total for each kind of failure and reason, commonest first */
} release_outcomes;

bool outcomes_read(fleet *self, const fleet_release *release, release_outcomes *outcomes);
void outcomes_free(release_outcomes *self);
#define AUTO_OUTCOMES __attribute__((cleanup(outcomes_free))) release_outcomes

bool outcomes_pass_limits(const release_outcomes *self, const rollout_rules *rules);

/* "3 of 4 devices failed it: 2 reverted (trial-fault), 1 silent". The caller frees it. */
char *outcomes_text(const release_outcomes *self);

/* Of one of `reasons`: "reverted", and "trial-fault" or NULL. */
const char *failure_kind_name(const count_key *key);
const char *failure_reason_name(const count_key *key);
const char *failure_explanation(const count_key *key);

/* In any transaction that writes. It leaves the fleet in memory as it is. */
bool release_halt_if_failing(fleet *self, int64_t number);

/* Halts, in transactions of its own, each release that should be. Check-ins that fail one at the
 * same moment do not see each other. */
bool releases_halt_failing(fleet *self);

/* Tells the webhook of a halt, in the transaction that makes it. */
bool halt_announce(fleet *self, const fleet_release *release, const char *actor, const char *why);

#endif
