/* The simulated device, as the targets that run the bootloader use it. */
#ifndef PQB_TESTS_FUZZ_DEVICE_H
#define PQB_TESTS_FUZZ_DEVICE_H

#include "tests/fuzz/support/notary.h"
#include "tests/sim/steps.h"

/* Makes a device of each of a few geometries, with FIRST_BUNDLE and V1 admitted, and signs V2.
 * With `services` it has room for the signing cache. `then` may take each device further, or be
 * NULL. */
void devices_make(bool services, void (*then)(void));

/* Takes a byte, and makes `sim` a fresh copy of the device that it chooses. */
void take_device(span *input);

/* Whether nothing in the region was written or erased since take_device. */
bool untouched(pqb_region region);

/* Checks that the primary slot and both bundles are untouched. */
void expect_firmware_untouched(void);

#endif
