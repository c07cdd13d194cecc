#include "host/lab/projection.h"

#include <math.h>
#include <stddef.h>

#include "host/base/error.h"
#include "host/provision/energy/units.h"

typedef struct {
    const energy_profile *profile;
    const projection_costs *costs;
    const projection_usage *usage;
} model;

/* The millijoules of one interval, by what drains them. Returns their sum. */
static double interval_energy(const model *self, pqb_mode mode, bool checks_in,
                              double drains[DRAIN_COUNT]) {
    const energy_profile *profile = self->profile;
    const projection_usage *usage = self->usage;
    const energy_estimate boot = self->costs->boot[mode];
    const energy_estimate rom = profile_estimate_rom(profile);
    const double transmit = checks_in ? usage->transmit : 0;
    const double receive = checks_in ? usage->receive : 0;
    const double asleep =
        usage->interval - rom.seconds - boot.seconds - usage->awake - transmit - receive;
    drains[DRAIN_BOOTS] = boot.millijoules;
    drains[DRAIN_ROM] = rom.millijoules;
    drains[DRAIN_APPLICATION] = usage->awake * profile->running * 1e3;
    drains[DRAIN_RADIO] = (transmit * profile->transmitting + receive * profile->receiving) * 1e3;
    drains[DRAIN_SLEEP] = asleep * profile->sleeping * 1e3;
    drains[DRAIN_SELF_DISCHARGE] =
        usage->capacity * usage->self_discharge * usage->interval / SECONDS_A_YEAR;
    double sum = 0;
    for (size_t i = 0; i < DRAIN_COUNT; i++) {
        sum += drains[i];
    }
    return sum;
}

static bool check_feasible(const model *self) {
    const projection_usage *usage = self->usage;
    double longest = 0;
    double cheapest = INFINITY;
    for (pqb_mode mode = 0; mode < PQB_MODE_COUNT; mode++) {
        double drains[DRAIN_COUNT];
        longest = fmax(longest, self->costs->boot[mode].seconds);
        cheapest = fmin(cheapest, interval_energy(self, mode, false, drains));
    }
    longest += self->profile->rom_time + usage->awake + usage->transmit + usage->receive;
    if (longest > usage->interval) {
        return FAIL(ERROR_INPUT, "a wake can take %.3g s, which is more than the interval of %g s",
                    longest, usage->interval);
    }
    return usage->capacity <= cheapest * PROJECTION_MAX_WAKES ||
           FAIL(ERROR_INPUT, "this cell could last more than the limit of %d wakes",
                PROJECTION_MAX_WAKES);
}

bool projection_run(const pqb_policy *policy, const energy_profile *profile,
                    const projection_costs *costs, const projection_usage *usage, projection *out) {
    const model self = {profile, costs, usage};
    if (!check_feasible(&self)) {
        return false;
    }
    *out = (projection){.drained = {[DRAIN_BOOTS] = costs->admission.millijoules}};
    pqb_counters counters = {0};
    double left = usage->capacity - costs->admission.millijoules;
    while (left > 0) {
        const pqb_situation now = {
            .battery = (uint32_t)(100 * left / usage->capacity),
            .threat = usage->threat,
            .wake = usage->always_cold || out->wakes == 0 ? PQB_WAKE_COLD : PQB_WAKE_WARM,
        };
        pqb_policy_begin(policy, now.wake, &costs->charged, &counters);
        const uint64_t overdraft = counters.overdraft;
        const pqb_mode mode = pqb_policy_decide(policy, &now, &costs->charged, &counters).mode;
        const bool checks_in =
            out->wakes % usage->checkin_every == 0 && now.battery >= policy->checkin_battery;
        double drains[DRAIN_COUNT];
        const double spent = interval_energy(&self, mode, checks_in, drains);
        /* The cell empties part of the way through its last interval. */
        const double part = fmin(left / spent, 1);
        for (size_t i = 0; i < DRAIN_COUNT; i++) {
            out->drained[i] += part * drains[i];
        }
        const double to_horizon = (usage->horizon - out->life) / usage->interval;
        if (to_horizon >= 0 && to_horizon < part) {
            out->left_at_horizon = (left - to_horizon * spent) / usage->capacity;
        }
        out->overdraft += (double)(counters.overdraft - overdraft) * 1e-6;
        out->life = ((double)out->wakes + part) * usage->interval;
        out->modes[mode]++;
        out->wakes++;
        left -= spent;
    }
    return true;
}
