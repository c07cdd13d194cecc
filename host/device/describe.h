/* Telling what one reset of a device did. */
#ifndef PQB_HOST_DEVICE_DESCRIBE_H
#define PQB_HOST_DEVICE_DESCRIBE_H

#include "host/device/device.h"
#include "host/energy/profile.h"

/* Prints a few lines, or one JSON object. */
void describe_boot(const device_conditions *conditions, const device_boot *boot,
                   const energy_profile *profile);

#endif
