/* ChaCha20 (RFC 8439, section 2.4). Constant-time in the key and the text. */
#ifndef PQB_LIB_CRYPTO_CHACHA20_H
#define PQB_LIB_CRYPTO_CHACHA20_H

#include <stddef.h>
#include <stdint.h>

enum {
    PQB_CHACHA20_KEY_SIZE = 32,
    PQB_CHACHA20_NONCE_SIZE = 12,
    PQB_CHACHA20_BLOCK = 64,
};

/* Encrypts or decrypts in place, from block `counter` of the key stream, which has 2^32 blocks.
 * Text that is aligned to 4 bytes is faster. */
void pqb_chacha20(const uint8_t key[PQB_CHACHA20_KEY_SIZE],
                  const uint8_t nonce[PQB_CHACHA20_NONCE_SIZE], uint32_t counter, uint8_t *text,
                  size_t size);

#endif
