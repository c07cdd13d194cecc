/* A scenario, booted under a policy and again always in pqc. */
#ifndef PQB_HOST_LAB_EVALUATION_H
#define PQB_HOST_LAB_EVALUATION_H

#include "host/lab/forecast.h"
#include "host/lab/scenario.h"

enum {
    SWEEP_SMALLEST = 16 * 1024,
    SWEEP_COUNT = 7, /* each twice the last, up to 1 MiB */
};

/* One device's boots. */
typedef struct {
    device_boot admission;
    device_boot boots[SCENARIO_MAX_CYCLES];
} history;

typedef struct {
    scenario scenario;
    pqb_policy policy;
    energy_profile profile;
    energy_profile with_engine; /* the same, with the ESP32-C6's SHA-256 engine if it has none */
    lab_firmware firmware;

    history adaptive;
    history always_pqc;

    bool has_sweep;
    lab_modes sweep[SWEEP_COUNT]; /* with no wake program */

    bool has_year;
    forecast year;
} evaluation;

/* Loads the inputs, which must last as long as the result; a NULL profile means the default.
 * Fails with NULL. */
evaluation *evaluation_new(const char *scenario_name, const pqb_policy *policy, const char *profile,
                           lab_firmware firmware);
void evaluation_free(evaluation **self);
#define AUTO_EVALUATION __attribute__((cleanup(evaluation_free))) evaluation *

/* These three fill in `adaptive`, `always_pqc`, and `sweep`. */
bool evaluation_run_policy(evaluation *self, lab *site);
bool evaluation_run_always_pqc(evaluation *self, lab *site);
bool evaluation_run_sweep(evaluation *self, lab *site);

/* And this `year`, for a product that is used thus. */
bool evaluation_run_year(evaluation *self, lab *site, const projection_usage *usage,
                         uint32_t fix_size);

/* Over the scenario's cycles, without the admission. Energies are in millijoules. */
typedef struct {
    double energy;
    double energy_with_engine;
    uint64_t instructions;
} totals;

typedef struct {
    totals adaptive;
    totals always_pqc;
    double saving; /* each as a part of always_pqc's figure */
    double saving_with_engine;
    double rom; /* the mask ROM's share of all the cycles, which neither total has */
    double saving_with_rom;
    double saving_instructions;
    double admission;
    double overdraft;
    double
        prediction_error; /* the largest of any full boot, as a part of the measured instructions */
} evaluation_summary;

evaluation_summary evaluation_summarise(const evaluation *self);

/* The millijoules that this cycle spent beyond the budget. */
double evaluation_overdraft(const evaluation *self, size_t cycle);

/* A boot's instructions of one kind. What the meter did not attribute counts as PQB_WORK_OTHER. */
uint64_t work_instructions(const device_boot *boot, pqb_work work);

#endif
