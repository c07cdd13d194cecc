/* The judgements of a bundle: against the root key, the monotonic storage and the one in use. */
#ifndef PQB_LIB_VERIFY_BUNDLE_H
#define PQB_LIB_VERIFY_BUNDLE_H

#include "lib/crypto/bytes.h"
#include "lib/verify/rules.h"
#include "lib/verify/verifier.h"

/* Opens the bundle that a record names, and checks all of it against the root key and the record.
 * It refuses one that the monotonic storage has retired. */
pqb_err pqb_verify_bundle(pqb_verifier *verifier, const pqb_bundle_record *record,
                          pqb_bundle *bundle);

/* Judges the bundle that an update carries, and gives its record. If that is a sound bundle in use,
 * the record has its slot. If it is newer, or repairs that one, the slot is PQB_BUNDLE_STAGED. */
pqb_err pqb_verify_offered_bundle(pqb_verifier *verifier, const pqb_source *offered,
                                  pqb_bundle_record *record);

/* For when a slot is rewritten, so that whatever it then holds is checked in full. */
static inline void pqb_verify_forget_bundle(pqb_verifier *verifier) {
    pqb_fill(verifier->trusted, 0, sizeof verifier->trusted);
}

/* How a bundle stands to the one that the device last confirmed. */
pqb_bundle_change pqb_verify_bundle_change(const pqb_verifier *verifier,
                                           const pqb_bundle_record *record);

#endif
