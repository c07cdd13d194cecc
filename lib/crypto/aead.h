/* ChaCha20-Poly1305 (RFC 8439, section 2.8), in place. Constant-time in the key and the text. */
#ifndef PQB_LIB_CRYPTO_AEAD_H
#define PQB_LIB_CRYPTO_AEAD_H

#include <stddef.h>
#include <stdint.h>

#include "lib/crypto/verdict.h"

enum {
    PQB_AEAD_KEY_SIZE = 32,
    PQB_AEAD_NONCE_SIZE = 12,
    PQB_AEAD_TAG_SIZE = 16,
};

/* A nonce must encrypt only one message under its key. */
void pqb_aead_encrypt(const uint8_t key[PQB_AEAD_KEY_SIZE],
                      const uint8_t nonce[PQB_AEAD_NONCE_SIZE], const void *aad, size_t aad_size,
                      uint8_t *text, size_t size, uint8_t tag[PQB_AEAD_TAG_SIZE]);

/* Decrypts only if the tag is right; otherwise `text` is unchanged. It is read twice, so nobody
 * else may be able to write to it meanwhile. */
pqb_verdict pqb_aead_decrypt(const uint8_t key[PQB_AEAD_KEY_SIZE],
                             const uint8_t nonce[PQB_AEAD_NONCE_SIZE], const void *aad,
                             size_t aad_size, uint8_t *text, size_t size,
                             const uint8_t tag[PQB_AEAD_TAG_SIZE]);

#endif
