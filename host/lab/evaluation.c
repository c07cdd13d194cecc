#include "host/lab/evaluation.h"

#include <math.h>
#include <stdlib.h>

#include "host/base/error.h"
#include "host/image/policy/policy_describe.h"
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

evaluation *evaluation_new(const char *scenario_name, const pqb_policy *policy, const char *profile,
                           lab_firmware firmware) {
    evaluation *self = calloc(1, sizeof *self);
    if (self == NULL) {
        error_record(ERROR_UNAVAILABLE, "out of memory");
        return NULL;
    }
    self->firmware = firmware;
    self->policy = *policy;
    if (!scenario_load(scenario_name, &self->scenario) ||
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
    AUTO_TEXT title = text_format("the scenario under '%s'", policy_name(policy).text);
    const lab_plan plan = {
        title, policy, self->firmware, self->scenario.cycles, self->scenario.count, 0};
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
    self->has_sweep = true;
    for (size_t i = 0; self->has_sweep && i < SWEEP_COUNT; i++) {
        const lab_firmware firmware = {.size = (uint32_t)SWEEP_SMALLEST << i};
        self->has_sweep = lab_measure_modes(site, firmware, &self->sweep[i]);
    }
    return self->has_sweep;
}

bool evaluation_run_year(evaluation *self, lab *site, const projection_usage *usage,
                         uint32_t fix_size) {
    self->year = (forecast){
        .policy = &self->policy, .profile = &self->profile, .usage = *usage, .fix_size = fix_size};
    self->has_year = forecast_run(&self->year, site);
    return self->has_year;
}

/* The device's count starts again at each cold boot, and only full boots keep it. */
double evaluation_overdraft(const evaluation *self, size_t cycle) {
    const device_boot *boots = self->adaptive.boots;
    size_t after = cycle;
    while (after > 0 && device_ran_wake_program(&boots[after - 1])) {
        after--;
    }
    const device_boot *last = after > 0 ? &boots[after - 1] : &self->adaptive.admission;
    const uint64_t before = boots[cycle].status.warm ? last->meter.overdraft : 0;
    return device_ran_wake_program(&boots[cycle])
               ? 0
               : (double)(boots[cycle].meter.overdraft - before) * 1e-6;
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
    sum->energy += device_estimate(&self->profile, boot).millijoules;
    sum->energy_with_engine += device_estimate(&self->with_engine, boot).millijoules;
    sum->instructions += boot->instructions;
    if (!device_ran_wake_program(boot)) {
        *error = fmax(*error, fabs(boot->meter.predicted / (double)boot->instructions - 1));
    }
}

evaluation_summary evaluation_summarise(const evaluation *self) {
    evaluation_summary sum = {
        .admission = device_estimate(&self->profile, &self->adaptive.admission).millijoules};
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
