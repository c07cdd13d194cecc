/* Telling what one reset of a device did. */
#ifndef PQB_HOST_CLI_PRINT_BOOT_H
#define PQB_HOST_CLI_PRINT_BOOT_H

#include "host/emulator/device.h"
#include "host/provision/energy/profile.h"

/* Prints a few lines, or one JSON object. */
void print_boot(const device_conditions *conditions, const device_boot *boot,
                const energy_profile *profile);

#endif
