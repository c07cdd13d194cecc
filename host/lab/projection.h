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
    double transmit;       /* its own use of the radio: at each check-in, or with none each wake */
    double receive;
    uint32_t checkin_every; /* in wakes; 0 for never */
    double updates;         /* in a year */
    double horizon;         /* when to note the battery level */
    pqb_threat threat;
    bool always_cold; /* the power is cut between wakes, so nothing is retained */
} projection_usage;

typedef enum {
    EVENT_SHORT_CHECKIN,
    EVENT_FULL_CHECKIN,
    EVENT_FIRST_CHECKIN, /* after a cold boot */
    EVENT_UPDATE,        /* from the check-in that learns of it to the one that reports it */
    EVENT_COUNT,
} projection_event_kind;

/* What one costs, beyond the boot of its wake and those of its restarts. All may be means. */
typedef struct {
    energy_estimate bootloader;
    energy_estimate client; /* the application's library, and the flash that it writes */
    energy_estimate radio;
    double restarts;
    double instructions;
    double sent; /* bytes */
    double received;
} projection_event;

typedef struct {
    energy_estimate admission;
    energy_estimate boot[PQB_MODE_COUNT];
    pqb_costs charged;    /* what the budget pays for each */
    energy_estimate wake; /* into the wake program; zeros if there is none */
    uint64_t wake_charged;
    projection_event events[EVENT_COUNT];
} projection_costs;

/* pqboot causes those before DRAIN_ROM. */
typedef enum {
    DRAIN_WAKE_CHECKS,
    DRAIN_BOOTS,
    DRAIN_AUDITS,
    DRAIN_SHORT_CHECKINS,
    DRAIN_FULL_CHECKINS,
    DRAIN_RESTARTS,
    DRAIN_DOWNLOADS,
    DRAIN_STAGING,
    DRAIN_INSTALLS,
    DRAIN_ROM,
    DRAIN_APPLICATION,
    DRAIN_RADIO,
    DRAIN_SLEEP,
    DRAIN_SELF_DISCHARGE,
    DRAIN_COUNT,
} projection_drain;

/* Energies are in millijoules. */
typedef struct {
    double life;            /* seconds */
    double left_at_horizon; /* 0 to 1 */
    uint64_t wakes;
    uint64_t wake_programs;         /* the wakes that ran one */
    uint64_t modes[PQB_MODE_COUNT]; /* the full boots, without restarts */
    uint64_t events[EVENT_COUNT];
    double drained[DRAIN_COUNT]; /* over the life; boots include the admission */
    double year[DRAIN_COUNT];    /* the first, without the admission; a shorter life is scaled */
    double overdraft;
} projection;

/* Fails if a wake can outlast the interval, or if there could be too many to simulate. */
bool projection_run(const pqb_policy *policy, const energy_profile *profile,
                    const projection_costs *costs, const projection_usage *usage, projection *out);

/* The sum of a year's drains before `end`. */
double projection_year(const projection *self, projection_drain end);

#endif
