/* A release as it travels: see services/protocol.h. */
#ifndef PQB_HOST_FLEET_BLOB_H
#define PQB_HOST_FLEET_BLOB_H

#include "host/hpke/suite.h"
#include "host/signing/container.h"
#include "services/protocol.h"

static inline uint32_t blob_size(uint32_t release_size) {
    return pqb_blob_data_offset(release_size) + release_size;
}

/* Chooses a content key, and appends the blob. */
bool blob_make(span file, uint8_t key[AEAD_KEY_SIZE], buffer *blob);

/* Appends the release of `size` bytes. False, with no failure recorded, if the blob does not open.
 */
bool blob_open(span blob, uint32_t size, const uint8_t key[AEAD_KEY_SIZE], buffer *file);

#endif
