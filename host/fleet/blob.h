/* A release as it travels: see lib/format/protocol.h. */
#ifndef PQB_HOST_FLEET_BLOB_H
#define PQB_HOST_FLEET_BLOB_H

#include "host/fleet/hpke/suite.h"
#include "host/image/container.h"
#include "lib/format/protocol.h"

static inline uint32_t blob_size(uint32_t release_size) {
    return pqb_blob_data_offset(release_size) + release_size;
}

/* Chooses a content key, and appends the blob. */
bool blob_make(span file, uint8_t key[AEAD_KEY_SIZE], buffer *blob);

/* Appends the release of `size` bytes. False, with no failure recorded, if the blob does not
 * decrypt.
 */
bool blob_decrypt(span blob, uint32_t size, const uint8_t key[AEAD_KEY_SIZE], buffer *file);

#endif
