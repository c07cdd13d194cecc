#include "lib/store/seal.h"

#include "lib/crypto/bytes.h"

void pqb_seal_begin(pqb_poly1305_state *poly1305, const pqb_device *device, pqb_use use,
                    const void *name, uint32_t name_size) {
    uint8_t key[PQB_POLY1305_KEY_SIZE];
    pqb_device_derive(key, device, use, name, name_size);
    pqb_poly1305_init(poly1305, key);
    pqb_wipe(key, sizeof key);
}

void pqb_seal_end(pqb_poly1305_state *poly1305, const pqb_device *device, pqb_use use,
                  uint8_t seal[PQB_SEAL_SIZE]) {
    uint8_t tag[PQB_POLY1305_TAG_SIZE];
    pqb_poly1305_final(poly1305, tag);
    pqb_device_derive(seal, device, use, tag, sizeof tag);
    pqb_wipe(tag, sizeof tag);
}
