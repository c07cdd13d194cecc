/* The two stored bundles: the one in use, and the one on trial or before it. */
#ifndef PQB_LIB_STORE_KEYRING_H
#define PQB_LIB_STORE_KEYRING_H

#include "firmware/bootloader/context.h"
#include "lib/verify/rules.h"

/* Checks a bundle against the root keys, and fills in its record but for the slot. */
pqb_err pqb_keyring_describe(const pqb_bundle *bundle, const pqb_root_key roots[PQB_ROOT_COUNT],
                             pqb_bundle_record *record);

/* Opens the state's bundle as boot->bundle, and checks its head against the journal. */
pqb_err pqb_keyring_load(pqb_boot *boot);

/* Opens a stored bundle, and checks all of it against the root key and its record. It refuses one
 * that the monotonic counter has retired. */
pqb_err pqb_keyring_verify(pqb_boot *boot, const pqb_bundle_record *record, pqb_bundle *bundle);

/* Takes the bundle that an update carries. If it is newer than the one in use, or repairs it, it
 * is stored in the other slot. `record` then names it; the state does not change.
 * A `probe` stores nothing: its record names the bundle where it is staged, and is never
 * journalled. */
pqb_err pqb_keyring_offer(pqb_boot *boot, const pqb_source *offered, bool probe,
                          pqb_bundle_record *record);

/* How a stored or probed bundle stands to the one that the device last confirmed. */
pqb_bundle_change pqb_keyring_change(pqb_boot *boot, const pqb_bundle_record *record);

/* The least rank that a bundle may have, by the port's monotonic counter. */
uint32_t pqb_keyring_floor(const pqb_boot *boot);

/* The least security counter that a state may have, by what the port keeps, or 0. A bundle on trial
 * has none yet, so it is that of the last bundle which the state or the port knows as confirmed. */
uint32_t pqb_keyring_counter(const pqb_boot *boot, const pqb_state *state);

/* Outside a trial, retires every older bundle and every lower security counter, for good. It fails
 * only if the state is itself retired, which no boot gets this far with but by a glitch. */
pqb_err pqb_keyring_retire_older(const pqb_boot *boot);

#endif
