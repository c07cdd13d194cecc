#include "host/provision/energy/units.h"

#include <stddef.h>

const number_unit time_units[] = {
    {"us", 1e-6},
    {"ms", 1e-3},
    {"s", 1},
    {"sec", 1},
    {"second", 1},
    {"seconds", 1},
    {"min", 60},
    {"minute", 60},
    {"minutes", 60},
    {"h", 3600},
    {"hour", 3600},
    {"hours", 3600},
    {"d", SECONDS_A_DAY},
    {"day", SECONDS_A_DAY},
    {"days", SECONDS_A_DAY},
    {"y", SECONDS_A_YEAR},
    {"year", SECONDS_A_YEAR},
    {"years", SECONDS_A_YEAR},
    {NULL, 0},
};
