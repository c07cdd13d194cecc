#include "host/fleet/blob.h"

#include <openssl/rand.h>
#include <string.h>

#include "host/image/keys/key.h"
#include "lib/crypto/bytes.h"

static aead_key key_of_chunk(const uint8_t key[AEAD_KEY_SIZE], uint32_t size, uint32_t index) {
    aead_key result;
    memcpy(result.key, key, AEAD_KEY_SIZE);
    pqb_store_le32(result.nonce, index);
    pqb_store_le32(result.nonce + 4, size);
    pqb_store_le32(result.nonce + 8, PQB_BLOB_VERSION);
    return result;
}

bool blob_make(span file, uint8_t key[AEAD_KEY_SIZE], buffer *blob) {
    AUTO_HPKE_SUITE suite = hpke_suite_new();
    if (suite == NULL || RAND_priv_bytes(key, AEAD_KEY_SIZE) != 1) {
        return openssl_fail("make a content key");
    }
    const uint32_t size = (uint32_t)file.size;
    uint8_t *tags = buffer_extend(blob, 0, blob_size(size));
    uint8_t *data = tags + pqb_blob_data_offset(size);
    bool encrypted = true;
    for (uint32_t index = 0; encrypted && index < pqb_blob_chunks(size); index++) {
        const uint32_t offset = index * PQB_CHUNK_SIZE;
        const uint32_t length = size - offset < PQB_CHUNK_SIZE ? size - offset : PQB_CHUNK_SIZE;
        uint8_t out[PQB_CHUNK_SIZE + PQB_TAG_SIZE];
        aead_key chunk_key = key_of_chunk(key, size, index);
        encrypted = aead_encrypt(suite, &chunk_key, HPKE_EMPTY,
                                 (hpke_bytes){file.data + offset, length}, out);
        memcpy(data + offset, out, length);
        memcpy(tags + index * PQB_TAG_SIZE, out + length, PQB_TAG_SIZE);
        OPENSSL_cleanse(&chunk_key, sizeof chunk_key);
    }
    return encrypted || openssl_fail("encrypt the release");
}

bool blob_decrypt(span blob, uint32_t size, const uint8_t key[AEAD_KEY_SIZE], buffer *file) {
    AUTO_HPKE_SUITE suite = hpke_suite_new();
    bool decrypted = suite != NULL && size < blob.size && blob.size == blob_size(size);
    for (uint32_t index = 0; decrypted && index < pqb_blob_chunks(size); index++) {
        const uint32_t offset = index * PQB_CHUNK_SIZE;
        const uint32_t length = pqb_min(size - offset, PQB_CHUNK_SIZE);
        uint8_t in[PQB_CHUNK_SIZE + PQB_TAG_SIZE];
        memcpy(in, blob.data + pqb_blob_data_offset(size) + offset, length);
        memcpy(in + length, blob.data + index * PQB_TAG_SIZE, PQB_TAG_SIZE);
        aead_key chunk_key = key_of_chunk(key, size, index);
        decrypted =
            aead_decrypt(suite, &chunk_key, HPKE_EMPTY, (hpke_bytes){in, length + PQB_TAG_SIZE},
                         buffer_extend(file, 0, length));
        OPENSSL_cleanse(&chunk_key, sizeof chunk_key);
    }
    return decrypted;
}
