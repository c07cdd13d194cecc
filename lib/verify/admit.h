/* The two judgements of an image: admission, and the re-check of one that was admitted. Each
 * also sets verifier->cleared, and on success gives what the image says of itself. */
#ifndef PQB_LIB_VERIFY_ADMIT_H
#define PQB_LIB_VERIFY_ADMIT_H

#include "lib/format/bundle.h"
#include "lib/verify/verifier.h"

/* Admits the image at a flash offset under a stored bundle: the bundle against the root key, then
 * all three signatures, the class and the counter. Only success changes `admitted`, the findings
 * that the caller may then store. */
pqb_err pqb_admit(pqb_verifier *verifier, const pqb_bundle_record *record, uint32_t offset,
                  pqb_image_record *admitted, pqb_image *image);

/* Checks the primary slot in one mode under the state's open bundle, and compares the result with
 * the state's record. If the image was `just_moved` there, every signature must have arrived whole,
 * so the classical check is added. */
pqb_err pqb_recheck(pqb_verifier *verifier, const pqb_bundle *bundle, pqb_mode mode,
                    bool just_moved, pqb_image *image);

#endif
