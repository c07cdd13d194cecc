/* Poly1305's kernel, modulo p = 2^130 - 5 in limbs of 32 bits. */
#ifndef PQB_LIB_CRYPTO_POLY1305_BLOCKS_H
#define PQB_LIB_CRYPTO_POLY1305_BLOCKS_H

#include "lib/crypto/poly1305.h"

_Static_assert(offsetof(pqb_poly1305_state, r) == 20, "the assembly kernel reads this layout");

/* For each of `count` blocks, at least one and aligned to 4 bytes: h = h * r + block + top * 2^128.
 * Multiplying first lets the block ride on the product's carry chain; the caller owes one last
 * multiplication. r is clamped and top is 0 or 1. On entry and on return h[4] <= 4, so h < 2p. */
void pqb_poly1305_blocks(pqb_poly1305_state *state, const uint8_t *blocks, size_t count,
                         uint32_t top);

#endif
