#include "host/lab/projection.h"

#include <math.h>
#include <string.h>

#include "host/base/error.h"
#include "host/provision/energy/units.h"
#include "lib/format/short.h"

typedef struct {
    const pqb_policy *policy;
    const energy_profile *profile;
    const projection_costs *costs;
    const projection_usage *usage;
    projection *out;
    energy_estimate rom;
    uint32_t ticket_wakes; /* 0 if no wake program can run */
    uint32_t sealed_below;
    double full_share; /* of the check-ins that could be short */

    /* The device. Whatever comes at a rate is due when its part reaches 1. */
    uint32_t battery;
    pqb_counters counters;
    bool has_ticket;
    uint32_t ticket_used;
    bool has_chain;
    double full_due;
    double restart_due;
    double update_due;

    /* The present interval. */
    double drains[DRAIN_COUNT];
    double awake;
} model;

static void spend(model *self, projection_drain drain, energy_estimate cost) {
    self->drains[drain] += cost.millijoules;
    self->awake += cost.seconds;
}

static void draw(model *self, projection_drain drain, double seconds, double watts) {
    spend(self, drain, (energy_estimate){seconds, seconds * watts * 1e3});
}

static bool is_due(double *part) {
    const bool due = *part >= 1 - 1e-9;
    *part -= due;
    return due;
}

/* As firmware/bootloader/budget.c and tickets.c do. */
static pqb_decision full_boot(model *self, pqb_wake wake) {
    const projection_costs *costs = self->costs;
    const pqb_situation now = {self->battery, self->usage->threat, wake};
    const uint64_t overdraft = wake == PQB_WAKE_WARM ? self->counters.overdraft : 0;
    if (self->has_ticket && wake == PQB_WAKE_WARM) {
        pqb_policy_pay_ticket(self->policy, &costs->charged, self->ticket_used, costs->wake_charged,
                              &self->counters);
    }
    pqb_policy_begin(self->policy, wake, &costs->charged, &self->counters);
    const pqb_decision decision =
        pqb_policy_decide(self->policy, &now, &costs->charged, &self->counters);
    self->out->overdraft += (double)(self->counters.overdraft - overdraft) * 1e-6;
    self->has_ticket = self->ticket_wakes != 0 && self->counters.battery < self->sealed_below;
    self->ticket_used = 0;
    spend(self, DRAIN_ROM, self->rom);
    return decision;
}

/* A wake program that finds a check-in or an update due asks for the application. */
static void wake_up(model *self, bool needs_application) {
    const bool is_cold = self->usage->always_cold || self->out->wakes == 0;
    if (!is_cold && self->has_ticket && self->ticket_used < self->ticket_wakes &&
        self->battery < self->sealed_below) {
        self->ticket_used++;
        self->out->wake_programs++;
        spend(self, DRAIN_WAKE_CHECKS, self->costs->wake);
        spend(self, DRAIN_ROM, self->rom);
        if (!needs_application) {
            return;
        }
    }
    const pqb_decision decision = full_boot(self, is_cold ? PQB_WAKE_COLD : PQB_WAKE_WARM);
    spend(self, decision.why == PQB_WHY_AUDIT ? DRAIN_AUDITS : DRAIN_BOOTS,
          self->costs->boot[decision.mode]);
    self->out->modes[decision.mode]++;
    self->has_chain = self->has_chain && !is_cold;
}

static void take_event(model *self, projection_event_kind kind) {
    static const projection_drain drains[EVENT_COUNT][3] = {
        {DRAIN_SHORT_CHECKINS, DRAIN_SHORT_CHECKINS, DRAIN_SHORT_CHECKINS},
        {DRAIN_FULL_CHECKINS, DRAIN_FULL_CHECKINS, DRAIN_FULL_CHECKINS},
        {DRAIN_FULL_CHECKINS, DRAIN_FULL_CHECKINS, DRAIN_FULL_CHECKINS},
        {DRAIN_INSTALLS, DRAIN_STAGING, DRAIN_DOWNLOADS},
    };
    const projection_event *event = &self->costs->events[kind];
    spend(self, drains[kind][0], event->bootloader);
    spend(self, drains[kind][1], event->client);
    spend(self, drains[kind][2], event->radio);
    for (self->restart_due += event->restarts; is_due(&self->restart_due);) {
        spend(self, DRAIN_RESTARTS, self->costs->boot[full_boot(self, PQB_WAKE_WARM).mode]);
    }
    self->out->events[kind]++;
    self->has_chain = true;
}

static projection_event_kind next_checkin(model *self) {
    if (!self->has_chain) {
        return EVENT_FIRST_CHECKIN;
    }
    self->full_due += self->full_share;
    return is_due(&self->full_due) ? EVENT_FULL_CHECKIN : EVENT_SHORT_CHECKIN;
}

/* The application's and the sleeping board's share. Returns all that the interval drained. */
static double finish_interval(model *self, bool uses_radio) {
    const energy_profile *profile = self->profile;
    const projection_usage *usage = self->usage;
    draw(self, DRAIN_APPLICATION, usage->awake, profile->running);
    if (uses_radio) {
        draw(self, DRAIN_RADIO, usage->transmit, profile->transmitting);
        draw(self, DRAIN_RADIO, usage->receive, profile->receiving);
    }
    draw(self, DRAIN_SLEEP, fmax(usage->interval - self->awake, 0), profile->sleeping);
    self->drains[DRAIN_SELF_DISCHARGE] =
        usage->capacity * usage->self_discharge * usage->interval / SECONDS_A_YEAR;
    double sum = 0;
    for (size_t i = 0; i < DRAIN_COUNT; i++) {
        sum += self->drains[i];
    }
    return sum;
}

/* An update takes the place of the check-in that learns of it. A device that missed several takes
 * only the newest. */
static double run_interval(model *self) {
    const projection_usage *usage = self->usage;
    const uint32_t every = usage->checkin_every;
    const bool uses_radio = (every == 0 || self->out->wakes % every == 0) &&
                            self->battery >= self->policy->checkin_battery;
    const bool checks_in = uses_radio && every != 0;
    memset(self->drains, 0, sizeof self->drains);
    self->awake = 0;
    self->update_due += usage->updates * usage->interval / SECONDS_A_YEAR;
    const bool updates =
        uses_radio && self->battery >= self->policy->install_battery && self->update_due >= 1;
    wake_up(self, checks_in || updates);
    if (updates) {
        self->update_due -= floor(self->update_due);
        take_event(self, EVENT_UPDATE);
    } else if (checks_in) {
        take_event(self, next_checkin(self));
    }
    return finish_interval(self, uses_radio);
}

/* `self` is a copy, to try intervals on. */
static bool check_feasible(model self) {
    const projection_usage *usage = self.usage;
    const projection_costs *costs = self.costs;
    energy_estimate least = self.ticket_wakes != 0 ? costs->wake : costs->boot[0];
    double longest = 0;
    for (pqb_mode mode = 0; mode < PQB_MODE_COUNT; mode++) {
        longest = fmax(longest, costs->boot[mode].seconds);
        least = costs->boot[mode].millijoules < least.millijoules ? costs->boot[mode] : least;
    }
    longest += self.rom.seconds + usage->awake + usage->transmit + usage->receive;
    if (longest > usage->interval) {
        return FAIL(ERROR_INPUT, "a wake can take %.3g s, which is more than the interval of %g s",
                    longest, usage->interval);
    }
    spend(&self, DRAIN_BOOTS, least);
    spend(&self, DRAIN_ROM, self.rom);
    return usage->capacity <= finish_interval(&self, false) * PROJECTION_MAX_WAKES ||
           FAIL(ERROR_INPUT, "this cell could last more than the limit of %d wakes",
                PROJECTION_MAX_WAKES);
}

/* `part` is as much of the interval as the cell lasted. */
static void record_interval(const model *self, double part) {
    projection *out = self->out;
    const double in_year = fmin((SECONDS_A_YEAR - out->life) / self->usage->interval, part);
    for (size_t i = 0; i < DRAIN_COUNT; i++) {
        out->drained[i] += part * self->drains[i];
    }
    for (size_t i = 0; in_year > 0 && i < DRAIN_COUNT; i++) {
        out->year[i] += in_year * self->drains[i];
    }
    out->life = ((double)out->wakes + part) * self->usage->interval;
    out->wakes++;
}

static model model_of(const pqb_policy *policy, const energy_profile *profile,
                      const projection_costs *costs, const projection_usage *usage) {
    const bool may_wake =
        costs->wake.millijoules > 0 && usage->threat == PQB_THREAT_LOW && !usage->always_cold;
    /* A chain ends at random, or at its limit. */
    const double odds = 1.0 / PQB_CHAIN_ODDS;
    return (model){.policy = policy,
                   .profile = profile,
                   .costs = costs,
                   .usage = usage,
                   .rom = profile_estimate_rom(profile),
                   .ticket_wakes = may_wake ? pqb_policy_ticket_wakes(policy) : 0,
                   .sealed_below = pqb_policy_sealed_below(policy),
                   .full_share = odds / (1 - pow(1 - odds, PQB_CHAIN_MOST_SHORT + 1)),
                   .update_due = 0.5};
}

bool projection_run(const pqb_policy *policy, const energy_profile *profile,
                    const projection_costs *costs, const projection_usage *usage, projection *out) {
    model self = model_of(policy, profile, costs, usage);
    if (!check_feasible(self)) {
        return false;
    }
    *out = (projection){.drained = {[DRAIN_BOOTS] = costs->admission.millijoules}};
    self.out = out;
    for (double left = usage->capacity - costs->admission.millijoules; left > 0;) {
        self.battery = (uint32_t)(100 * left / usage->capacity);
        const double spent = run_interval(&self);
        /* The cell empties part of the way through its last interval. */
        const double part = fmin(left / spent, 1);
        const double to_horizon = (usage->horizon - out->life) / usage->interval;
        if (to_horizon >= 0 && to_horizon < part) {
            out->left_at_horizon = (left - to_horizon * spent) / usage->capacity;
        }
        record_interval(&self, part);
        left -= spent;
    }
    for (size_t i = 0; out->life > 0 && i < DRAIN_COUNT; i++) {
        out->year[i] *= fmax(SECONDS_A_YEAR / out->life, 1);
    }
    return true;
}

double projection_year(const projection *self, projection_drain end) {
    double sum = 0;
    for (size_t i = 0; i < end; i++) {
        sum += self->year[i];
    }
    return sum;
}
