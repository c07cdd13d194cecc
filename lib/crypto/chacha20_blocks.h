/* ChaCha20's kernel. */
#ifndef PQB_LIB_CRYPTO_CHACHA20_BLOCKS_H
#define PQB_LIB_CRYPTO_CHACHA20_BLOCKS_H

#include "lib/crypto/chacha20.h"

/* The words of the state, and where each part of it starts (RFC 8439, section 2.3). */
enum {
    PQB_CHACHA20_WORDS = PQB_CHACHA20_BLOCK / 4,
    PQB_CHACHA20_KEY_AT = 4,
    PQB_CHACHA20_COUNTER_AT = 12,
    PQB_CHACHA20_NONCE_AT = 13,
};

/* XORs the key stream into `count` blocks, at least one and aligned to 4 bytes, and moves the
 * state's counter past them. */
void pqb_chacha20_blocks(uint32_t state[PQB_CHACHA20_WORDS], uint8_t *blocks, size_t count);

#endif
