/* The two stored bundles: the one in use, and the one on trial or before it. */
#ifndef PQB_LIB_STORE_BUNDLES_H
#define PQB_LIB_STORE_BUNDLES_H

#include "lib/format/bundle.h"
#include "lib/format/state.h"
#include "lib/store/device.h"

/* The slot in the record of a bundle that is still inside a staged file. It is never journalled. */
enum {
    PQB_BUNDLE_STAGED = 2
};

/* The keys of an open bundle, whose digest the journal or the root key vouches for. */
typedef struct {
    pqb_device *device;
    const pqb_bundle *bundle;
    const uint8_t *digest;
} pqb_keys;

/* Checks a bundle against the root keys, and fills in its record but for the slot. */
pqb_err pqb_bundles_describe(const pqb_bundle *bundle, const pqb_root_key roots[PQB_ROOT_COUNT],
                             pqb_bundle_record *record);

/* Opens the bundle that a record names, and checks its head against the record. One that is
 * PQB_BUNDLE_STAGED lies at the flash offset `staged_at`. */
pqb_err pqb_bundles_open(pqb_device *device, const pqb_bundle_record *record, uint32_t staged_at,
                         pqb_bundle *bundle);

#endif
