/* A policy as a bundle stores it, and what makes one valid. */
#ifndef PQB_LIB_FORMAT_POLICY_H
#define PQB_LIB_FORMAT_POLICY_H

#include <stdbool.h>

#include "pqboot/types.h"

enum {
    PQB_POLICY_BANDS = 4,
    PQB_POLICY_MAX_HYSTERESIS = 50,
    PQB_POLICY_MAX_PERCENT = 1000000, /* of a budget in percent */
    PQB_POLICY_MAX_WATCHDOG = 2000,   /* seconds */
    PQB_POLICY_TICKET_WAKES = 512,    /* unless the name gives another number */
    PQB_POLICY_MAX_TICKET_WAKES = 65535,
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

/* The ways in which a policy can be wrong. */
typedef enum {
    PQB_FLAW_RANGE,        /* a field holds a value that it may not */
    PQB_FLAW_BAND_ORDER,   /* a band does not start above the next */
    PQB_FLAW_UNDER_FLOOR,  /* a band is weaker than its table's floor */
    PQB_FLAW_BATTERY,      /* a band is weaker than the one for an emptier battery */
    PQB_FLAW_THREAT,       /* a band is weaker than the next lower threat level's */
    PQB_FLAW_SEALED,       /* a band is `sealed`, which the policy forbids */
    PQB_FLAW_SEALED_AUDIT, /* an audit would verify no signature */
    PQB_FLAW_OVER_BURST,   /* the rate or the start is more than the bucket holds */
} pqb_flaw;

typedef struct {
    pqb_flaw flaw;
    const void *field; /* the band or field at fault, inside the policy */
    const void *other; /* the one that it conflicts with, or NULL */
} pqb_finding;

/* Whether a policy, which may hold any bytes, is valid. If not, `finding` is its first flaw. */
bool pqb_policy_check(const pqb_policy *policy, pqb_finding *finding);

/* The band of a table that applies at a battery level. At 0, that is the floor. */
const pqb_band *pqb_policy_band(const pqb_band table[PQB_POLICY_BANDS], uint32_t battery);

/* How many wakes a ticket allows. Released bootloaders refuse every spare bit, so another number
 * than the default ends the name, as in "meter #64". In a policy's file that would start a comment,
 * so no older name ends so. */
uint32_t pqb_policy_ticket_wakes(const pqb_policy *policy);

/* The length of the name without that ending. */
uint32_t pqb_policy_name_length(const pqb_policy *policy);

/* Whether a policy is well formed and consistent. */
bool pqb_policy_valid(const pqb_policy *policy);

#endif
