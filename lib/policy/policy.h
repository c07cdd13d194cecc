/* The policy: a pure function from battery, threat and history to a mode and a reason. The policy
 * must be valid. */
#ifndef PQB_LIB_POLICY_POLICY_H
#define PQB_LIB_POLICY_POLICY_H

#include "lib/format/policy.h"
#include "pqboot/status.h"

/* What the policy remembers between boots, in retention RAM. */
typedef struct {
    uint64_t tokens;    /* nanojoules in the bucket */
    uint64_t overdraft; /* nanojoules that floors and admissions forced beyond the budget */
    uint32_t wakes;     /* since the last audit */
    uint32_t battery;   /* the level that hysteresis holds */
} pqb_counters;

/* The predicted energy of one boot of the image in each mode, in nanojoules. */
typedef struct {
    uint64_t mode[PQB_MODE_COUNT];
    uint32_t loader; /* the part of each that a loader spends before the bootloader starts */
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
    PQB_WHY_TICKET = PQB_STATUS_WHY_TICKET,
    PQB_WHY_COUNT,
} pqb_why;

typedef struct {
    pqb_mode mode;
    pqb_why why;
} pqb_decision;

/* One of the policy's budget amounts, in nanojoules, rounded down. Less than 2^57. */
uint64_t pqb_policy_nanojoules(const pqb_policy *policy, uint32_t amount, const pqb_costs *costs);

/* Starts a boot. A cold one resets the counters and leaves `budget_start` in the bucket; a warm one
 * counts the wake and adds `budget_rate`. */
void pqb_policy_begin(const pqb_policy *policy, pqb_wake wake, const pqb_costs *costs,
                      pqb_counters *counters);

/* Chooses the mode of this boot's re-check, and pays for it. */
pqb_decision pqb_policy_decide(const pqb_policy *policy, const pqb_situation *situation,
                               const pqb_costs *costs, pqb_counters *counters);

/* Pays for work that the policy did not choose, such as admission. */
void pqb_policy_charge(const pqb_policy *policy, uint64_t nanojoules, pqb_counters *counters);

/* The battery level under which a warm wake at threat `low` is `sealed`: from 0, for never, to 101.
 */
uint32_t pqb_policy_sealed_below(const pqb_policy *policy);

/* Accounts for a ticket's `wakes`, as for warm boots that cost `nanojoules` each but bring no audit
 * nearer. Sealing the ticket cost as much once more. */
void pqb_policy_pay_ticket(const pqb_policy *policy, const pqb_costs *costs, uint32_t wakes,
                           uint64_t nanojoules, pqb_counters *counters);

#endif
