/* A product's year and its battery's life, under a policy and always in pqc, from measured runs. */
#ifndef PQB_HOST_LAB_FORECAST_H
#define PQB_HOST_LAB_FORECAST_H

#include "host/lab/lab.h"
#include "host/lab/projection.h"

enum {
    /* It makes a patch as large as that of a one-line fix in a library of real firmware. */
    FORECAST_FIX_SIZE = 1536
};

/* Set the first four fields. */
typedef struct {
    const pqb_policy *policy;
    const energy_profile *profile;
    projection_usage usage;
    uint32_t fix_size; /* the new bytes in each update */

    lab_modes modes;
    projection_costs costs;
    projection ours;
    projection always_pqc;
} forecast;

/* Measures the lab's firmware, and projects. */
bool forecast_run(forecast *self, lab *site);

#endif
