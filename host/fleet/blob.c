#include "host/fleet/blob.h"

#include <openssl/rand.h>
#include <string.h>

#include "crypto/bytes.h"
#include "host/keys/key.h"

bool blob_make(span file, uint8_t key[AEAD_KEY_SIZE], buffer *blob) {
    AUTO_HPKE_SUITE suite = hpke_suite_new();
    if (suite == NULL || RAND_priv_bytes(key, AEAD_KEY_SIZE) != 1) {
        return openssl_fail("make a content key");
    }
    const uint32_t size = (uint32_t)file.size;
    uint8_t *tags = buffer_extend(blob, 0, blob_size(size));
    uint8_t *data = tags + pqb_blob_data_offset(size);
    aead_key chunk_key;
    memcpy(chunk_key.key, key, AEAD_KEY_SIZE);
    pqb_store_le32(chunk_key.nonce + 4, size);
    pqb_store_le32(chunk_key.nonce + 8, PQB_BLOB_VERSION);

    bool sealed = true;
    for (uint32_t index = 0; sealed && index < pqb_blob_chunks(size); index++) {
        const uint32_t offset = index * PQB_CHUNK_SIZE;
        const uint32_t length = size - offset < PQB_CHUNK_SIZE ? size - offset : PQB_CHUNK_SIZE;
        uint8_t out[PQB_CHUNK_SIZE + PQB_TAG_SIZE];
        pqb_store_le32(chunk_key.nonce, index);
        sealed =
            aead_seal(suite, &chunk_key, HPKE_EMPTY, (hpke_bytes){file.data + offset, length}, out);
        memcpy(data + offset, out, length);
        memcpy(tags + index * PQB_TAG_SIZE, out + length, PQB_TAG_SIZE);
    }
    OPENSSL_cleanse(&chunk_key, sizeof chunk_key);
    return sealed || openssl_fail("encrypt the release");
}
