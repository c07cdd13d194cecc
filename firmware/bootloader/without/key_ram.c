/* No key RAM: the flash must not be exposed, so keys are used where they lie. */
#include "lib/store/key_ram.h"

pqb_err pqb_key_ram_key(const pqb_boot *boot, const pqb_bundle *bundle, const uint8_t digest[32],
                        pqb_bundle_part part, pqb_source *key) {
    (void)digest;
    *key = pqb_bundle_slice(bundle, part);
    return pqb_flash_exposed(boot) ? PQB_ERR_BOARD_LAYOUT : PQB_OK;
}
