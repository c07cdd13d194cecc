#include "host/lab/forecast.h"

#include <math.h>

#include "host/image/policy/policy_file.h"
#include "host/lab/traffic.h"
#include "lib/policy/cost.h"

/* A port with a loader has costs of its own for its budget, which follow the estimates. */
static uint64_t charge_for(const energy_profile *profile, const device_boot *boot) {
    const pqb_energy_rates rates = profile_rates(profile);
    const pqb_cost emulated = {(uint32_t)boot->instructions, boot->meter.flash_read};
    return profile_estimate_loader(profile).millijoules > 0
               ? (uint64_t)(device_estimate(profile, boot).millijoules * 1e6)
               : pqb_cost_nanojoules(emulated, &rates);
}

static projection_costs costs_of(const energy_profile *profile, const lab_modes *modes) {
    projection_costs costs = {.admission = device_estimate(profile, &modes->admission),
                              .charged.loader = (uint32_t)fmin(
                                  profile_estimate_loader(profile).millijoules * 1e6, UINT32_MAX)};
    for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
        costs.boot[mode] = device_estimate(profile, &modes->boot[mode]);
        costs.charged.mode[mode] = charge_for(profile, &modes->boot[mode]);
    }
    if (modes->firmware.wake_size != 0) {
        costs.wake = device_estimate(profile, &modes->wake);
        costs.wake_charged = charge_for(profile, &modes->wake);
    }
    return costs;
}

bool forecast_run(forecast *self, lab *site) {
    const projection_usage *usage = &self->usage;
    pqb_policy strict;
    if (!policy_load("strict", &strict) || !lab_measure_modes(site, site->firmware, &self->modes)) {
        return false;
    }
    self->costs = costs_of(self->profile, &self->modes);
    if ((usage->checkin_every != 0 || usage->updates > 0) &&
        !traffic_measure(site, self->profile, usage->updates > 0 ? self->fix_size : 0,
                         self->costs.events)) {
        return false;
    }
    return projection_run(self->policy, self->profile, &self->costs, usage, &self->ours) &&
           projection_run(&strict, self->profile, &self->costs, usage, &self->always_pqc);
}
