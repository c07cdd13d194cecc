/* Changing the numbers that hold for a whole fleet. Its `settings` has them. */
#ifndef PQB_HOST_FLEET_SETTINGS_H
#define PQB_HOST_FLEET_SETTINGS_H

#include <jansson.h>

#include "host/fleet/fleet.h"

/* A zero keeps that setting. */
bool fleet_configure(fleet *self, const fleet_settings *wanted);

/* {"history_days", "silence_factor", "silence_least"} */
json_t *settings_json(const fleet_settings *settings);

/* For fleet_refresh. */
bool settings_load(fleet *self);

#endif
