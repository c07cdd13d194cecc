/* No key RAM: the flash must not be exposed, so keys are used where they lie. */
#include "lib/store/key_ram.h"

pqb_err pqb_key_ram_key(const pqb_keys *keys, pqb_bundle_part part, pqb_source *key) {
    *key = pqb_bundle_slice(keys->bundle, part);
    return pqb_flash_exposed(keys->device) ? PQB_ERR_BOARD_LAYOUT : PQB_OK;
}
