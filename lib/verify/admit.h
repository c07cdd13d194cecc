/* The two judgements of an image: admission, and the re-check of one that was admitted. */
#ifndef PQB_LIB_VERIFY_ADMIT_H
#define PQB_LIB_VERIFY_ADMIT_H

#include "firmware/bootloader/context.h"

/* Admits the image at a flash offset under a stored bundle: the bundle against the root key, then
 * all three signatures, the class and the counter. Only success changes `admitted`. */
pqb_err pqb_admit(pqb_boot *boot, const pqb_bundle_record *record, uint32_t offset,
                  pqb_image_record *admitted, pqb_image *image);

/* Checks the primary slot in one mode, and compares the result with the journal's record. */
pqb_err pqb_recheck(pqb_boot *boot, pqb_mode mode, pqb_image *image);

#endif
