/* What SHA-256 and SHA-512 share (FIPS 180-4), and their compression functions. */
#ifndef PQB_LIB_CRYPTO_SHA2_H
#define PQB_LIB_CRYPTO_SHA2_H

#include "lib/crypto/blocks.h"

/* SHA-512's constants. SHA-256's are the upper halves of the first 8 and 64. */
extern const uint64_t pqb_sha2_initial[8];
extern const uint64_t pqb_sha2_round_constants[80];

/* The kernels. They compress `count` blocks, at least one and at any alignment, into `hash`, which
 * is 8 words of 32 or 64 bits. The time taken depends on `count` and the alignment alone. */
void pqb_sha256_blocks(void *hash, const uint8_t *blocks, size_t count);
void pqb_sha512_blocks(void *hash, const uint8_t *blocks, size_t count);

/* Pads a message of `length` bytes whose tail is in `block`, and compresses it (section 5.1). */
static inline void pqb_sha2_finish(pqb_block_kernel kernel, void *hash, uint8_t *block,
                                   uint64_t length) {
    const uint32_t size = kernel.block_size;
    uint32_t used = (uint32_t)length % size;
    block[used++] = 0x80;
    for (; used % 4 != 0; used++) { /* whole words are filled faster */
        block[used] = 0;
    }
    pqb_fill(block + used, 0, size - used);
    if (size - used < size / 8) { /* the length takes an eighth of a block */
        kernel.run(hash, block, 1);
        pqb_fill(block, 0, size);
    }
    pqb_store_be32(block + size - 8, (uint32_t)(length >> 29));
    pqb_store_be32(block + size - 4, (uint32_t)length << 3);
    kernel.run(hash, block, 1);
}

/* Write the first `size` bytes of the digest, a multiple of the word size. */
void pqb_sha256_output(uint8_t *digest, const uint32_t hash[8], size_t size);
void pqb_sha512_output(uint8_t *digest, const uint64_t hash[8], size_t size);

#endif
