/* Battery life: the bootloader's policy code, run wake by wake until the cell is empty. */
#ifndef PQB_HOST_LAB_PROJECTION_H
#define PQB_HOST_LAB_PROJECTION_H

#include "host/provision/energy/profile.h"
#include "lib/policy/policy.h"

enum {
    PROJECTION_MAX_WAKES = 200000000
};

/* How the product is used. Times are in seconds. */
typedef struct {
    double capacity;       /* millijoules */
    double self_discharge; /* the part of the full capacity that is lost in a year */
    double interval;       /* from one wake to the next */
    double awake;          /* the application's running time at each wake */
    double transmit;       /* the radio's time at each check-in */
    double receive;
    uint32_t checkin_every; /* in wakes; at least 1 */
    double horizon;         /* when to note the battery level */
    pqb_threat threat;
    bool always_cold; /* the power is cut between wakes, so nothing is retained */
} projection_usage;

typedef struct {
    energy_estimate admission;
    energy_estimate boot[PQB_MODE_COUNT];
    pqb_costs charged; /* what the budget pays for each */
} projection_costs;

typedef enum {
    DRAIN_BOOTS,
    DRAIN_ROM,
    DRAIN_APPLICATION,
    DRAIN_RADIO,
    DRAIN_SLEEP,
    DRAIN_SELF_DISCHARGE,
    DRAIN_COUNT,
} projection_drain;

typedef struct {
    double life;            /* seconds */
    double left_at_horizon; /* 0 to 1 */
    uint64_t wakes;
    uint64_t modes[PQB_MODE_COUNT];
    double drained[DRAIN_COUNT]; /* millijoules; boots include the admission */
    double overdraft;            /* millijoules */
} projection;

/* Fails if a wake can outlast the interval, or if there could be too many to simulate. */
bool projection_run(const pqb_policy *policy, const energy_profile *profile,
                    const projection_costs *costs, const projection_usage *usage, projection *out);

#endif
