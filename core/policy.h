/* The policy: a pure function from battery, threat and history to a mode and a reason. */
#ifndef PQB_CORE_POLICY_H
#define PQB_CORE_POLICY_H

#include <stdbool.h>

#include "pqboot/types.h"

enum {
    PQB_POLICY_BANDS = 4
};

typedef enum {
    PQB_WAKE_COLD,
    PQB_WAKE_WARM,
    PQB_WAKE_COUNT,
} pqb_wake;

typedef enum {
    PQB_BUDGET_UNLIMITED,
    PQB_BUDGET_MICROJOULES,
    PQB_BUDGET_PERCENT, /* of one pqc boot of the image */
} pqb_budget_unit;

/* `mode` applies from `battery` percent upward. */
typedef struct {
    uint8_t battery;
    uint8_t mode;
} pqb_band;

/* A policy, exactly as a bundle stores it. Each table lists its bands from the highest battery
 * down. The first band with battery 0 is the floor, and any after it are zeroed. */
typedef struct {
    pqb_band tables[PQB_THREAT_COUNT][PQB_WAKE_COUNT][PQB_POLICY_BANDS];
    uint8_t hysteresis; /* percent */
    uint8_t audit_mode;
    uint8_t audit_battery;
    uint8_t budget_unit;
    uint32_t audit_interval; /* in wakes; 0 for no audits */
    uint32_t budget_rate;
    uint32_t budget_burst;
    uint32_t budget_start;
    uint8_t install_battery; /* the least battery at which an install begins */
    uint8_t checkin_battery; /* the least at which the device checks in or downloads */
    uint8_t allow_sealed;
    uint8_t reserved;
    uint16_t trial_wakes;      /* how many wakes a trial may last */
    uint16_t watchdog_seconds; /* the watchdog's period during a trial */
    char name[20];             /* padded with zeros; at most 19 characters */
} pqb_policy;
_Static_assert(sizeof(pqb_policy) == 96, "the policy is a stored structure");

/* What the policy remembers between boots, in retention RAM. */
typedef struct {
    uint64_t tokens;    /* nanojoules in the bucket */
    uint64_t overdraft; /* nanojoules that floors and admissions forced beyond the budget */
    uint32_t wakes;     /* since the last audit */
    uint8_t battery;    /* the level that hysteresis holds */
    uint8_t reserved[3];
} pqb_counters;

/* The predicted energy of one boot of the image in each mode, in nanojoules. */
typedef struct {
    uint64_t mode[PQB_MODE_COUNT];
} pqb_costs;

typedef struct {
    uint32_t battery; /* percent; anything over 100 counts as 100 */
    pqb_threat threat;
    pqb_wake wake;
} pqb_situation;

/* The numbers are stable. */
typedef enum {
    PQB_WHY_NONE,
    PQB_WHY_BATTERY,    /* the table's band for this battery level */
    PQB_WHY_THREAT,     /* a raised threat level asks for more than the battery alone would */
    PQB_WHY_HYSTERESIS, /* the battery has not moved far enough out of its last band */
    PQB_WHY_AUDIT,
    PQB_WHY_BUDGET,    /* the table's mode did not fit in the bucket */
    PQB_WHY_OVERDRAFT, /* not even the floor fitted */
    PQB_WHY_COUNT,
} pqb_why;

typedef struct {
    pqb_mode mode;
    pqb_why why;
} pqb_decision;

/* Whether a policy is well formed and consistent. The functions below require that it is. */
bool pqb_policy_valid(const pqb_policy *policy);

/* Starts a boot: resets the counters if it is cold, and adds the boot's allowance. */
void pqb_policy_begin(const pqb_policy *policy, pqb_wake wake, const pqb_costs *costs,
                      pqb_counters *counters);

/* Chooses the mode of this boot's re-check, and pays for it. */
pqb_decision pqb_policy_decide(const pqb_policy *policy, const pqb_situation *situation,
                               const pqb_costs *costs, pqb_counters *counters);

/* Pays for work that the policy did not choose, such as admission. */
void pqb_policy_charge(const pqb_policy *policy, uint64_t nanojoules, pqb_counters *counters);

#endif
