/* A seal: the cheapest MAC of a long message, which only this device can make. The message goes
 * through pqb_poly1305_update between these two calls. */
#ifndef PQB_LIB_STORE_SEAL_H
#define PQB_LIB_STORE_SEAL_H

#include "lib/crypto/poly1305.h"
#include "lib/store/device.h"

enum {
    PQB_SEAL_SIZE = PQB_DERIVED_SIZE
};

/* Each use and name has its own key, so that nothing sealed passes for something else. */
void pqb_seal_begin(pqb_poly1305_state *poly1305, const pqb_device *device, pqb_use use,
                    const void *name, uint32_t name_size);

/* Two Poly1305 tags under one key reveal it, so the seal is a MAC of the tag, which is wiped. */
void pqb_seal_end(pqb_poly1305_state *poly1305, const pqb_device *device, pqb_use use,
                  uint8_t seal[PQB_SEAL_SIZE]);

#endif
