/* A forecast as data, tables and words. docs/concepts/energy.md lists the keys. */
#ifndef PQB_HOST_LAB_FORECAST_EXPORT_H
#define PQB_HOST_LAB_FORECAST_EXPORT_H

#include <jansson.h>

#include "host/lab/forecast.h"

const char *drain_title(projection_drain drain);

/* A new object. */
json_t *forecast_json(const forecast *self);

/* These append tables, as table.h describes them. That of events is empty if there are none. */
void forecast_year_table(const forecast *self, buffer *table);
void forecast_life_table(const forecast *self, buffer *table);
void forecast_events_table(const forecast *self, buffer *table);

/* The product in a line, such as "256 KiB of firmware, a wake every 60 s". It has no user's text.
 * The caller frees it. */
char *forecast_product(const forecast *self);

#endif
