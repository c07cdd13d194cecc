/* A scenario: the battery, the threat and the kind of wake at each boot. */
#ifndef PQB_HOST_LAB_SCENARIO_H
#define PQB_HOST_LAB_SCENARIO_H

#include <stddef.h>

#include "lib/policy/policy.h"

#define SCENARIO_SHIPPED "drain or alarms"

enum {
    SCENARIO_MAX_CYCLES = 1000,
    SCENARIO_MAX_BYTES = 1 << 20,
};

typedef struct {
    const char *name; /* as it was given to scenario_load */
    size_t count;     /* at least 1 */
    pqb_situation cycles[SCENARIO_MAX_CYCLES];
} scenario;

/* Loads a shipped scenario by name, or a CSV file. The name must last as long as the scenario.
 * docs/concepts/energy.md describes the format. */
bool scenario_load(const char *name_or_path, scenario *out);

#endif
