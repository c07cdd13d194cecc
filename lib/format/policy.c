/* What makes a policy valid. The device guards a bundle with these rules, and the host turns their
 * findings into messages about a file's lines. */
#include "lib/format/policy.h"

#include <stddef.h>

/* One copy is enough, though pqb_policy_valid inlines all else. */
__attribute__((noinline)) const pqb_band *pqb_policy_band(const pqb_band table[PQB_POLICY_BANDS],
                                                          uint32_t battery) {
    const pqb_band *band = table;
    while (band < &table[PQB_POLICY_BANDS - 1] && band->battery > battery) {
        band++;
    }
    return band;
}

/* Records a flaw, and is false. */
static bool found(pqb_finding *finding, pqb_flaw flaw, const void *field, const void *other) {
    *finding = (pqb_finding){flaw, field, other};
    return false;
}

static bool table_is_sound(const pqb_policy *policy, const pqb_band *table, pqb_finding *finding) {
    const pqb_band *floor = pqb_policy_band(table, 0);
    for (const pqb_band *band = table; band < table + PQB_POLICY_BANDS; band++) {
        if (band->battery > 100 || band->mode >= PQB_MODE_COUNT || floor->battery != 0 ||
            (band > floor && (band->battery | band->mode) != 0)) {
            return found(finding, PQB_FLAW_RANGE, band, NULL);
        }
        if (band >= floor) {
            continue;
        }
        if (band->mode < floor->mode) {
            return found(finding, PQB_FLAW_UNDER_FLOOR, band, floor);
        }
        if (band->battery <= band[1].battery) {
            return found(finding, PQB_FLAW_BAND_ORDER, band, band + 1);
        }
        if (band->mode < band[1].mode) {
            return found(finding, PQB_FLAW_BATTERY, band, band + 1);
        }
    }
    return floor->mode != PQB_MODE_SEALED || policy->allow_sealed != 0 ||
           found(finding, PQB_FLAW_SEALED, floor, &policy->allow_sealed);
}

/* Both tables rise with the battery, so it is enough to compare where `lower`'s bands start. */
static bool table_covers(const pqb_band *table, const pqb_band *lower, pqb_finding *finding) {
    for (const pqb_band *band = lower; band < lower + PQB_POLICY_BANDS; band++) {
        const pqb_band *raised = pqb_policy_band(table, band->battery);
        if (raised->mode < band->mode) {
            return found(finding, PQB_FLAW_THREAT, raised, band);
        }
    }
    return true;
}

static bool tables_are_sound(const pqb_policy *policy, pqb_finding *finding) {
    for (uint32_t threat = 0; threat < PQB_THREAT_COUNT; threat++) {
        for (uint32_t wake = 0; wake < PQB_WAKE_COUNT; wake++) {
            const pqb_band *table = policy->tables[threat][wake];
            if (!table_is_sound(policy, table, finding) ||
                (threat > 0 && !table_covers(table, policy->tables[threat - 1][wake], finding))) {
                return false;
            }
        }
    }
    return true;
}

static bool settings_are_sound(const pqb_policy *policy, pqb_finding *finding) {
    static const struct {
        uint8_t offset;
        uint8_t most;
    } bytes[] = {
        {offsetof(pqb_policy, hysteresis), PQB_POLICY_MAX_HYSTERESIS},
        {offsetof(pqb_policy, audit_mode), PQB_MODE_PQC},
        {offsetof(pqb_policy, audit_battery), 100},
        {offsetof(pqb_policy, budget_unit), PQB_BUDGET_PERCENT},
        {offsetof(pqb_policy, install_battery), 100},
        {offsetof(pqb_policy, checkin_battery), 100},
        {offsetof(pqb_policy, allow_sealed), 1},
        {offsetof(pqb_policy, reserved), 0},
        {offsetof(pqb_policy, name) + sizeof policy->name - 1, 0},
    };
    for (size_t i = 0; i < sizeof bytes / sizeof bytes[0]; i++) {
        const uint8_t *field = (const uint8_t *)policy + bytes[i].offset;
        if (*field > bytes[i].most) {
            return found(finding, PQB_FLAW_RANGE, field, NULL);
        }
    }
    /* The name is shown to people: printable ASCII, then only zeros. */
    for (const char *c = policy->name; c < policy->name + sizeof policy->name - 1; c++) {
        if (*c == '\0' ? c[1] != '\0' : *c < ' ' || *c > '~') {
            return found(finding, PQB_FLAW_RANGE, policy->name, NULL);
        }
    }
    if (policy->watchdog_seconds == 0 || policy->watchdog_seconds > PQB_POLICY_MAX_WATCHDOG) {
        return found(finding, PQB_FLAW_RANGE, &policy->watchdog_seconds, NULL);
    }
    return policy->audit_interval == 0 || policy->audit_mode != PQB_MODE_SEALED ||
           found(finding, PQB_FLAW_SEALED_AUDIT, &policy->audit_mode, NULL);
}

static bool budget_is_sound(const pqb_policy *policy, pqb_finding *finding) {
    static const uint32_t most[] = {
        [PQB_BUDGET_UNLIMITED] = 0,
        [PQB_BUDGET_MICROJOULES] = UINT32_MAX,
        [PQB_BUDGET_PERCENT] = PQB_POLICY_MAX_PERCENT,
    };
    const uint32_t *burst = &policy->budget_burst;
    if (*burst > most[policy->budget_unit]) {
        return found(finding, PQB_FLAW_RANGE, burst, NULL);
    }
    const uint32_t *larger =
        policy->budget_rate > policy->budget_start ? &policy->budget_rate : &policy->budget_start;
    return *larger <= *burst || found(finding, PQB_FLAW_OVER_BURST, larger, burst);
}

bool pqb_policy_check(const pqb_policy *policy, pqb_finding *finding) {
    return settings_are_sound(policy, finding) && budget_is_sound(policy, finding) &&
           tables_are_sound(policy, finding);
}

/* With all of the above inlined, the device carries no code that records a finding. */
__attribute__((flatten)) bool pqb_policy_valid(const pqb_policy *policy) {
    pqb_finding finding;
    return pqb_policy_check(policy, &finding);
}

uint32_t pqb_policy_name_length(const pqb_policy *policy) {
    const char *name = policy->name;
    uint32_t length = 0;
    while (length < sizeof policy->name - 1 && name[length] != '\0' &&
           (name[length] != ' ' || name[length + 1] != '#')) {
        length++;
    }
    return length;
}

uint32_t pqb_policy_ticket_wakes(const pqb_policy *policy) {
    const char *c = policy->name + pqb_policy_name_length(policy);
    if (*c == '\0') {
        return PQB_POLICY_TICKET_WAKES;
    }
    uint32_t wakes = 0;
    for (c += 2; c < policy->name + sizeof policy->name && *c != '\0'; c++) {
        wakes = wakes * 10 + (uint32_t)(*c - '0');
        if (*c < '0' || *c > '9' || wakes > PQB_POLICY_MAX_TICKET_WAKES) {
            return 0;
        }
    }
    return wakes;
}
