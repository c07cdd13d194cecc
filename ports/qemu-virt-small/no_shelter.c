/* In place of lib/store/shelter.c: the flash is not exposed, so keys are used where they lie. */
#include "lib/store/shelter.h"

pqb_err pqb_shelter_key(const pqb_boot *boot, const pqb_bundle *bundle, const uint8_t digest[32],
                        pqb_bundle_part part, pqb_source *key) {
    (void)digest;
    *key = pqb_bundle_slice(bundle, part);
    return pqb_flash_exposed(boot) ? PQB_ERR_BOARD_LAYOUT : PQB_OK;
}
