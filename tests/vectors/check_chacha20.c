#include <string.h>

#include "lib/crypto/aead.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/chacha20.h"
#include "tests/vectors/runner.h"

static void check_cipher(int unused) {
    (void)unused;
    for (uint32_t offset = 0; offset < 4; offset++) {
        const vector_bytes text = vector_shifted(vector_field("pt"), offset);
        pqb_chacha20(vector_shifted(vector_field("key"), offset).data,
                     vector_shifted(vector_field("nonce"), offset).data,
                     pqb_load_be32(vector_sized_field("counter", 4)), text.data, text.size);
        vector_compare("encrypt", "ct", text.data);
    }
}

/* A record that fails must not open, and its text must stay as it was. */
static void check_aead(int unused) {
    (void)unused;
    const uint8_t *key = vector_sized_field("key", PQB_AEAD_KEY_SIZE);
    const uint8_t *nonce = vector_sized_field("nonce", PQB_AEAD_NONCE_SIZE);
    const vector_bytes sealed = vector_field("ct");
    for (uint32_t offset = 0; offset < 2; offset++) {
        const vector_bytes aad = vector_shifted(vector_field("aad"), offset);
        const vector_bytes text = vector_shifted(sealed, offset);
        const bool opened =
            pqb_aead_decrypt(key, nonce, aad.data, aad.size, text.data, text.size,
                             vector_sized_field("tag", PQB_AEAD_TAG_SIZE)) == PQB_VALID;
        vector_outcome("open", opened);
        if (!opened) {
            vector_outcome("decrypt", memcmp(text.data, sealed.data, sealed.size) != 0);
            continue;
        }
        vector_compare("decrypt", "pt", text.data);
        uint8_t tag[PQB_AEAD_TAG_SIZE];
        pqb_aead_encrypt(key, nonce, aad.data, aad.size, text.data, text.size, tag);
        vector_compare("encrypt", "ct", text.data);
        vector_compare("tag", "tag", tag);
    }
}

VECTOR_KIND(chacha20, "chacha20", check_cipher, 0)
VECTOR_KIND(aead, "chacha20-poly1305", check_aead, 0)
