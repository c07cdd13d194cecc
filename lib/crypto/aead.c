#include "lib/crypto/aead.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/chacha20.h"
#include "lib/crypto/declassify.h"
#include "lib/crypto/poly1305.h"

enum {
    PADDED_TO = 16,
    TEXT_COUNTER = 1, /* block 0 makes the one-time key */
};

static void update_padded(pqb_poly1305_state *mac, const void *data, size_t size) {
    static const uint8_t zeros[PADDED_TO] = {0};
    pqb_poly1305_update(mac, data, size);
    pqb_poly1305_update(mac, zeros, (0 - size) % PADDED_TO);
}

static void authenticate(const uint8_t key[PQB_AEAD_KEY_SIZE],
                         const uint8_t nonce[PQB_AEAD_NONCE_SIZE], const void *aad, size_t aad_size,
                         const uint8_t *ciphertext, size_t size, uint8_t tag[PQB_AEAD_TAG_SIZE]) {
    /* Section 2.6. */
    uint8_t one_time_key[PQB_POLY1305_KEY_SIZE];
    pqb_fill(one_time_key, 0, sizeof one_time_key);
    pqb_chacha20(key, nonce, 0, one_time_key, sizeof one_time_key);
    pqb_poly1305_state mac;
    pqb_poly1305_init(&mac, one_time_key);
    pqb_wipe(one_time_key, sizeof one_time_key);

    const uint64_t sizes[2] = {aad_size, size}; /* little-endian, as ChaCha20 asserts */
    update_padded(&mac, aad, aad_size);
    update_padded(&mac, ciphertext, size);
    pqb_poly1305_update(&mac, sizes, sizeof sizes);
    pqb_poly1305_final(&mac, tag);
}

void pqb_aead_encrypt(const uint8_t key[PQB_AEAD_KEY_SIZE],
                      const uint8_t nonce[PQB_AEAD_NONCE_SIZE], const void *aad, size_t aad_size,
                      uint8_t *text, size_t size, uint8_t tag[PQB_AEAD_TAG_SIZE]) {
    pqb_chacha20(key, nonce, TEXT_COUNTER, text, size);
    authenticate(key, nonce, aad, aad_size, text, size, tag);
}

pqb_verdict pqb_aead_decrypt(const uint8_t key[PQB_AEAD_KEY_SIZE],
                             const uint8_t nonce[PQB_AEAD_NONCE_SIZE], const void *aad,
                             size_t aad_size, uint8_t *text, size_t size,
                             const uint8_t tag[PQB_AEAD_TAG_SIZE]) {
    uint8_t expected[PQB_AEAD_TAG_SIZE];
    authenticate(key, nonce, aad, aad_size, text, size, expected);
    pqb_verdict verdict = pqb_equal(expected, tag, sizeof expected);
    pqb_wipe(expected, sizeof expected);
    pqb_declassify(&verdict, sizeof verdict); /* the sender sees whether it was accepted */
    if (verdict == PQB_VALID) {
        pqb_chacha20(key, nonce, TEXT_COUNTER, text, size);
    }
    return verdict;
}
