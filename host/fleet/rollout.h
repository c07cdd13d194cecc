/* Where a device stands with a release. Nothing here touches the database. */
#ifndef PQB_HOST_FLEET_ROLLOUT_H
#define PQB_HOST_FLEET_ROLLOUT_H

#include "host/fleet/planner.h"

/* X(symbol, name). The names are stable. */
#define STAGES(X)                                                                                  \
    X(UPDATED, "updated")     /* it attested a confirmed boot of the release, and is trusted */    \
    X(TRIAL, "trial")         /* it runs the release, and has not confirmed it */                  \
    X(UNTRUSTED, "untrusted") /* it runs the release, and failed its appraisal */                  \
    X(OFFERED, "offered")                                                                          \
    X(WAITING, "waiting")                                                                          \
    X(REVERTED, "reverted")                                                                        \
    X(DROPPED, "dropped")                                                                          \
    X(BLOCKED, "blocked")   /* no path leads to the release, which is therefore not offered */     \
    X(AHEAD, "ahead")       /* it runs something later */                                          \
    X(CRASHING, "crashing") /* it confirmed the release, and faults again and again */             \
    X(SILENT, "silent")     /* it was offered the release or runs it, and has stopped checking in */

typedef enum {
#define STAGE_ENUM(symbol, name) STAGE_##symbol,
    STAGES(STAGE_ENUM)
#undef STAGE_ENUM
    STAGE_OUTSIDE, /* the release is not for this device */
} rollout_stage;

typedef struct {
    const fleet_release *release;
    rollout_stage stage;
    obstacle why;      /* what blocks it, or how it last failed; else PQB_NO_FAILURE */
    bool is_kept_back; /* it holds something for the device, to which no path leads */
} standing;

/* NULL for STAGE_OUTSIDE. */
const char *stage_name(rollout_stage stage);

standing rollout_standing(const planner *plan, const fleet_release *release);

/* The standing that says most about the device: with the release that it is to get next, or else
 * the best one that is kept from it, or else the best one that it runs or has rejected. If there is
 * none, `release` is NULL and the stage is STAGE_OUTSIDE. */
standing rollout_headline(const planner *plan);

typedef enum {
    TRUST_TRUSTED,
    TRUST_UNTRUSTED,
    TRUST_UNSEEN,
    TRUST_REVOKED,
    TRUST_COUNT,
} device_trust;

/* What needs attention, gravest first. */
typedef enum {
    TROUBLE_ALARM,
    TROUBLE_UNTRUSTED,
    TROUBLE_CRASHING,
    TROUBLE_SILENT,
    TROUBLE_COUNT,
} device_trouble;

extern const char *const trust_names[TRUST_COUNT];
extern const char *const trouble_names[TROUBLE_COUNT];

device_trust trust_of(const planner *plan);
/* A mask of 1 << device_trouble. A revoked device has none. */
unsigned troubles_of(const planner *plan);

/* How often the device dropped or reverted the release. */
int64_t rollout_failures(const planner *plan, const fleet_release *release);

#endif
