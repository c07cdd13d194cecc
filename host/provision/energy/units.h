/* Units that profiles and the options of a projection share. */
#ifndef PQB_HOST_PROVISION_ENERGY_UNITS_H
#define PQB_HOST_PROVISION_ENERGY_UNITS_H

#include "host/base/number.h"

/* In seconds. A bare number is not a time. */
extern const number_unit time_units[];

enum {
    SECONDS_A_DAY = 24 * 60 * 60,
    SECONDS_A_YEAR = 365 * SECONDS_A_DAY,
};

#endif
