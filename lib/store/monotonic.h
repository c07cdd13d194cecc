/* The two numbers that a port may keep outside the flash, where they only rise: the bundle's rank
 * and the security counter. Without them, both read as 0. */
#ifndef PQB_LIB_STORE_MONOTONIC_H
#define PQB_LIB_STORE_MONOTONIC_H

#include "lib/format/state.h"
#include "lib/store/device.h"

/* The least rank that a bundle may have. */
uint32_t pqb_monotonic_rank(const pqb_device *device);

/* The least security counter that a state may have, by the bundle that it last confirmed. */
uint32_t pqb_monotonic_counter(const pqb_device *device, const pqb_state *state);

/* Outside a trial, retires every older bundle and every lower security counter, for good. It fails
 * only if the state is itself retired, which no boot gets this far with but by a glitch. */
pqb_err pqb_monotonic_retire_older(const pqb_device *device, const pqb_state *state);

#endif
