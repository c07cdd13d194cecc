#include "host/lab/evaluation.h"

#include <math.h>
#include <stdlib.h>

#include "host/base/error.h"
#include "host/image/policy/policy_file.h"

static bool add_engine(evaluation *self) {
    self->with_engine = self->profile;
    if (self->profile.engine.cycles_per_byte > 0) {
        return true;
    }
    energy_profile donor;
    if (!profile_load(PROFILE_PORT, &donor)) {
        return false;
    }
    self->with_engine.engine = donor.engine;
    return true;
}

evaluation *evaluation_new(const char *scenario_name, const char *policy, const char *profile,
                           uint32_t image_size) {
    evaluation *self = calloc(1, sizeof *self);
    if (self == NULL) {
        error_record(ERROR_UNAVAILABLE, "out of memory");
        return NULL;
    }
    self->image_size = image_size;
    if (!scenario_load(scenario_name, &self->scenario) || !policy_load(policy, &self->policy) ||
        !profile_load(profile != NULL ? profile : PROFILE_PORT, &self->profile) ||
        !add_engine(self)) {
        evaluation_free(&self);
    }
    return self;
}

void evaluation_free(evaluation **self) {
    free(*self);
    *self = NULL;
}

static bool run_scenario(const evaluation *self, lab *site, const pqb_policy *policy,
                         history *out) {
    AUTO_TEXT title = text_format("the scenario under '%s'", policy->name);
    const lab_plan plan = {title, policy, self->image_size, self->scenario.cycles,
                           self->scenario.count};
    return lab_run(site, &plan, &out->admission, out->boots);
}

bool evaluation_run_policy(evaluation *self, lab *site) {
    return run_scenario(self, site, &self->policy, &self->adaptive);
}

bool evaluation_run_always_pqc(evaluation *self, lab *site) {
    pqb_policy strict;
    return policy_load("strict", &strict) && run_scenario(self, site, &strict, &self->always_pqc);
}

bool evaluation_run_sweep(evaluation *self, lab *site) {
    for (size_t i = 0; i < SWEEP_COUNT; i++) {
        if (!lab_measure_modes(site, (uint32_t)SWEEP_SMALLEST << i, &self->sweep[i])) {
            return false;
        }
        if (self->sweep[i].image_size == self->image_size) {
            self->modes = self->sweep[i];
        }
    }
    self->has_sweep = self->modes.image_size == self->image_size ||
                      lab_measure_modes(site, self->image_size, &self->modes);
    return self->has_sweep;
}

double evaluation_overdraft(const evaluation *self, size_t cycle) {
    const device_boot *boot = &self->adaptive.boots[cycle];
    const device_boot *last = cycle > 0 ? boot - 1 : &self->adaptive.admission;
    /* The device's count starts again at each cold boot. */
    return (double)(boot->meter.overdraft - (boot->status.warm ? last->meter.overdraft : 0)) * 1e-6;
}

uint64_t work_instructions(const device_boot *boot, pqb_work work) {
    if (work != PQB_WORK_OTHER) {
        return boot->meter.instructions[work];
    }
    uint64_t attributed = 0;
    for (unsigned kind = PQB_WORK_OTHER + 1; kind < PQB_WORK_COUNT; kind++) {
        attributed += boot->meter.instructions[kind];
    }
    return boot->instructions > attributed ? boot->instructions - attributed : 0;
}

static void add_boot(const evaluation *self, const device_boot *boot, totals *sum, double *error) {
    sum->energy += lab_estimate(&self->profile, boot).millijoules;
    sum->energy_with_engine += lab_estimate(&self->with_engine, boot).millijoules;
    sum->instructions += boot->instructions;
    *error = fmax(*error, fabs(boot->meter.predicted / (double)boot->instructions - 1));
}

evaluation_summary evaluation_summarise(const evaluation *self) {
    evaluation_summary sum = {
        .admission = lab_estimate(&self->profile, &self->adaptive.admission).millijoules};
    for (size_t i = 0; i < self->scenario.count; i++) {
        add_boot(self, &self->adaptive.boots[i], &sum.adaptive, &sum.prediction_error);
        add_boot(self, &self->always_pqc.boots[i], &sum.always_pqc, &sum.prediction_error);
        sum.overdraft += evaluation_overdraft(self, i);
    }
    sum.saving = 1 - sum.adaptive.energy / sum.always_pqc.energy;
    sum.saving_with_engine =
        1 - sum.adaptive.energy_with_engine / sum.always_pqc.energy_with_engine;
    sum.rom = (double)self->scenario.count * profile_estimate_rom(&self->profile).millijoules;
    sum.saving_with_rom = 1 - (sum.adaptive.energy + sum.rom) / (sum.always_pqc.energy + sum.rom);
    sum.saving_instructions =
        1 - (double)sum.adaptive.instructions / (double)sum.always_pqc.instructions;
    return sum;
}
