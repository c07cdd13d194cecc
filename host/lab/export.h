/* An evaluation as data and as tables. docs/concepts/energy.md lists the keys and columns. */
#ifndef PQB_HOST_LAB_EXPORT_H
#define PQB_HOST_LAB_EXPORT_H

#include <jansson.h>

#include "host/lab/evaluation.h"

/* It goes with every figure of a wake program. */
#define EXPORT_WAKE_CAVEAT                                                                         \
    "At a wake into the wake program, only that program is checked and can run."

/* A new object. */
json_t *export_json(const evaluation *self);

/* A new object with the cost of admission and of each mode. */
json_t *export_modes_json(const energy_profile *profile, const lab_modes *modes);

void export_csv(const evaluation *self, buffer *csv);

/* These append tables, as table.h describes them. */
void export_cycles_table(const evaluation *self, buffer *table);
void export_totals_table(const evaluation *self, buffer *table);
void export_modes_table(const energy_profile *profile, const lab_modes *modes, buffer *table);

/* Sentences on admission, overdraft and prediction, each on a line of its own. */
void export_notes(const evaluation *self, buffer *text);

#endif
