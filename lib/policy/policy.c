#include "lib/policy/policy.h"

enum {
    FULL = 100
};

/* value / 100, by long division, since RV32 has no 64-bit divide. Each remainder is under 2^7. */
static uint64_t hundredth(uint64_t value) {
    const uint32_t high = (uint32_t)(value >> 32);
    const uint32_t middle = (high % 100) << 16 | (uint32_t)value >> 16;
    const uint32_t low = (middle % 100) << 16 | ((uint32_t)value & 0xFFFF);
    return (uint64_t)(high / 100) << 32 | (middle / 100) << 16 | low / 100;
}

uint64_t pqb_policy_nanojoules(const pqb_policy *policy, uint32_t amount, const pqb_costs *costs) {
    if (policy->budget_unit != PQB_BUDGET_PERCENT) {
        return (uint64_t)amount * 1000;
    }
    /* The amount is under 2^20, and no real boot takes 2^43 nJ (8.8 kJ), so the product fits. */
    const uint64_t most = UINT64_C(1) << 43;
    /* No choice of mode saves a loader's cost, so each amount has it in full. A share of it would
     * leave a small image nothing for its audits. */
    const uint64_t pqc = costs->mode[PQB_MODE_PQC] - costs->loader;
    return hundredth((pqc < most ? pqc : most) * amount) + costs->loader;
}

static uint64_t refilled(uint64_t tokens, uint64_t rate, uint64_t burst) {
    return tokens < burst - rate ? tokens + rate : burst;
}

void pqb_policy_begin(const pqb_policy *policy, pqb_wake wake, const pqb_costs *costs,
                      pqb_counters *counters) {
    if (wake == PQB_WAKE_COLD) {
        counters->tokens = pqb_policy_nanojoules(policy, policy->budget_start, costs);
        counters->overdraft = 0;
        counters->wakes = 0;
        counters->battery = 0;
        return;
    }
    const uint64_t rate = pqb_policy_nanojoules(policy, policy->budget_rate, costs);
    const uint64_t burst = pqb_policy_nanojoules(policy, policy->budget_burst, costs);
    counters->tokens = refilled(counters->tokens, rate, burst);
    counters->wakes += counters->wakes < UINT32_MAX ? 1 : 0;
}

static bool fits(const pqb_policy *policy, uint64_t nanojoules, const pqb_counters *counters) {
    return policy->budget_unit == PQB_BUDGET_UNLIMITED || nanojoules <= counters->tokens;
}

void pqb_policy_charge(const pqb_policy *policy, uint64_t nanojoules, pqb_counters *counters) {
    if (policy->budget_unit == PQB_BUDGET_UNLIMITED) {
        return;
    }
    const uint64_t paid = nanojoules < counters->tokens ? nanojoules : counters->tokens;
    const uint64_t overdraft = counters->overdraft + (nanojoules - paid);
    counters->tokens -= paid;
    counters->overdraft = overdraft < counters->overdraft ? UINT64_MAX : overdraft;
}

/* The level at which the table is read. It follows a rising battery at once, and trails a falling
 * one by `slack`, so hysteresis can only strengthen a check. */
static uint32_t hold(uint32_t held, uint32_t battery, uint32_t slack) {
    if (held < battery) {
        return battery;
    }
    return held < battery + slack ? held : battery + slack;
}

/* The wanted mode if it fits. A stronger one can be cheaper, as pqc is for a small image, so next
 * comes the weakest above it that fits, then the strongest below, then the floor on overdraft. */
static pqb_decision afford(const pqb_policy *policy, pqb_decision wanted, uint32_t floor,
                           const pqb_costs *costs, const pqb_counters *counters) {
    pqb_decision choice = {(pqb_mode)floor, PQB_WHY_OVERDRAFT};
    for (uint32_t mode = floor; mode < PQB_MODE_COUNT; mode++) {
        if (fits(policy, costs->mode[mode], counters)) {
            choice.mode = (pqb_mode)mode;
            choice.why = mode == wanted.mode ? wanted.why : PQB_WHY_BUDGET;
            if (mode >= wanted.mode) {
                break;
            }
        }
    }
    return choice;
}

pqb_decision pqb_policy_decide(const pqb_policy *policy, const pqb_situation *situation,
                               const pqb_costs *costs, pqb_counters *counters) {
    const uint32_t battery = situation->battery < FULL ? situation->battery : FULL;
    const pqb_threat threat =
        (uint32_t)situation->threat < PQB_THREAT_COUNT ? situation->threat : PQB_THREAT_HIGH;
    const pqb_wake wake = situation->wake == PQB_WAKE_WARM ? PQB_WAKE_WARM : PQB_WAKE_COLD;
    const pqb_band *table = policy->tables[threat][wake];
    const uint32_t level =
        hold(counters->battery, battery, wake == PQB_WAKE_WARM ? policy->hysteresis : 0);

    pqb_decision choice = {(pqb_mode)pqb_policy_band(table, level)->mode, PQB_WHY_BATTERY};
    if (choice.mode != pqb_policy_band(table, battery)->mode) {
        choice.why = PQB_WHY_HYSTERESIS;
    } else if (choice.mode !=
               pqb_policy_band(policy->tables[PQB_THREAT_LOW][wake], battery)->mode) {
        choice.why = PQB_WHY_THREAT;
    }
    choice = afford(policy, choice, pqb_policy_band(table, 0)->mode, costs, counters);

    /* An audit that does not fit is not watered down: it stays due while the bucket refills. */
    if (wake == PQB_WAKE_WARM && policy->audit_interval != 0 &&
        counters->wakes >= policy->audit_interval && battery >= policy->audit_battery &&
        choice.mode < policy->audit_mode &&
        fits(policy, costs->mode[policy->audit_mode], counters)) {
        choice = (pqb_decision){(pqb_mode)policy->audit_mode, PQB_WHY_AUDIT};
    }
    if (choice.mode >= policy->audit_mode) {
        counters->wakes = 0;
    }
    counters->battery = level;
    pqb_policy_charge(policy, costs->mode[choice.mode], counters);
    return choice;
}

uint32_t pqb_policy_sealed_below(const pqb_policy *policy) {
    const pqb_band *table = policy->tables[PQB_THREAT_LOW][PQB_WAKE_WARM];
    uint32_t below = FULL + 1;
    /* Modes weaken down a table, and the zeros behind a floor would read as `sealed`. */
    for (const pqb_band *band = table; below != 0 && band->mode != PQB_MODE_SEALED; band++) {
        below = band->battery;
    }
    return below;
}

void pqb_policy_pay_ticket(const pqb_policy *policy, const pqb_costs *costs, uint32_t wakes,
                           uint64_t nanojoules, pqb_counters *counters) {
    const uint64_t rate = pqb_policy_nanojoules(policy, policy->budget_rate, costs);
    const uint64_t burst = pqb_policy_nanojoules(policy, policy->budget_burst, costs);
    pqb_policy_charge(policy, nanojoules, counters);
    for (uint32_t wake = 0; wake < wakes; wake++) {
        counters->tokens = refilled(counters->tokens, rate, burst);
        pqb_policy_charge(policy, nanojoules, counters);
    }
}
