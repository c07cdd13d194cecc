/* Which devices a list shows. A device must pass every filter that is set. */
#ifndef PQB_HOST_FLEET_DEVICE_FILTER_H
#define PQB_HOST_FLEET_DEVICE_FILTER_H

#include "host/fleet/rollout.h"

/* X(symbol, key, values, help). The keys are options of `fleet` and parameters of the API. */
#define DEVICE_FILTERS(X)                                                                          \
    X(SEARCH, "search", "TEXT",                                                                    \
      "only devices with this in their name, or at the start of their id")                         \
    X(TAG, "tag", "TAG", "only devices with this tag")                                             \
    X(CLASS, "class", "UUID|NAME", "only devices of this product class")                           \
    X(VERSION, "version", "VERSION", "only devices that run this version")                         \
    X(TRUST, "trust", "WORD", "only trusted, untrusted, unseen or revoked devices")                \
    X(THREAT, "threat", "LEVEL", "only devices at this threat level")                              \
    X(BATTERY, "battery-below", "PERCENT", "only devices whose battery band starts below this")    \
    X(ATTENTION, "attention", "WORD",                                                              \
      "only devices with this trouble: alarm, untrusted, crashing, silent or any")                 \
    X(RELEASE, "release", "NUMBER", "only devices that this release concerns")                     \
    X(STAGE, "rollout", "STAGE", "and of those, only the ones at this stage, or 'failed'")

typedef enum {
#define FILTER_ENUM(symbol, key, values, help) FILTER_##symbol,
    DEVICE_FILTERS(FILTER_ENUM)
#undef FILTER_ENUM
    FILTER_COUNT,
} filter_kind;

/* Start with {0}, which passes every device. */
typedef struct {
    unsigned given;              /* 1 << filter_kind */
    int64_t value[FILTER_COUNT]; /* a number, or a mask of the words that pass */
    char search[NAME_SIZE];
    char tag[TAG_SIZE];
    uint8_t product_class[PQB_CLASS_SIZE];
} device_filter;

/* Fails for an unknown key, or a value that is not valid. */
bool device_filter_set(device_filter *self, const char *key, const char *value);

static inline bool filter_has(const device_filter *self, filter_kind kind) {
    return (self->given & 1U << kind) != 0;
}

/* Fails if the filters do not fit each other or the fleet. */
bool device_filter_check(const device_filter *self, const fleet *in);

/* By all but the search and the battery, which are left to the database. If the plan's choice is
 * CHOSEN_IF_ANY, this is whether any device in its situation may pass. */
bool device_filter_passes(const device_filter *self, const planner *plan);

/* Whether only those in the situation can pass whom the share of the filter's release takes in. */
bool device_filter_needs_lot(const device_filter *self, const planner *plan);

#endif
