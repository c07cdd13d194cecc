/* ML-DSA-44 key generation and hedged signing (FIPS 204). The private key is a seed of 32 bytes.
 *
 * No branch, address or division depends on a secret, but for the decisions to reject a sample or
 * an attempt. Both functions wipe `work` before they return. They leave secrets in registers and
 * on the stack, which the caller must hide or wipe. */
#ifndef PQB_LIB_CRYPTO_MLDSA_SIGN_H
#define PQB_LIB_CRYPTO_MLDSA_SIGN_H

#include <stddef.h>

#include "lib/crypto/source.h"

enum {
    PQB_MLDSA44_SEED_SIZE = 32,
    PQB_MLDSA44_RANDOM_SIZE = 32,
    PQB_MLDSA44_KEY_SIZE = 1312,
    PQB_MLDSA44_SIGNATURE_SIZE = 2420,
    PQB_MLDSA44_CACHE_SIZE = 15460,
    PQB_MLDSA44_WORK_SIZE = 17392,
};

/* Nearly all the memory that these functions use. No other argument may lie inside it. */
typedef struct {
    uint32_t words[PQB_MLDSA44_WORK_SIZE / 4];
} pqb_mldsa44_work;

typedef struct {
    const void *bytes;
    size_t size;
} pqb_mldsa_piece;

/* ML-DSA.KeyGen_internal, algorithm 6. Either output may be NULL.
 *
 * `cache` gets what signing needs beside the seed, in pieces that are multiples of 4 bytes. Anyone
 * may read it, but NOBODY ELSE MAY WRITE IT: signing with a forged cache can reveal the key.
 * False, with `public_key` unchanged, if a write fails. */
bool pqb_mldsa44_prepare(const uint8_t seed[PQB_MLDSA44_SEED_SIZE], const pqb_sink *cache,
                         uint8_t public_key[PQB_MLDSA44_KEY_SIZE], pqb_mldsa44_work *work);

/* ML-DSA.Sign, algorithm 2, of the pieces of `message` in order, each of which is read once.
 * `random` is fresh for each signature, or all zeros for the deterministic variant. If mapped,
 * `cache` is aligned to 4 bytes. It must come from a trusted pqb_mldsa44_prepare. Its source may be
 * longer, and is read several times over, in pieces of at most 384 bytes.
 *
 * `signature` is only written, and only with the finished signature. False, with it unchanged, if
 * the context is over 255 bytes; if the cache is unreadable, unfinished, blank in a strip, of
 * another version or of another seed; or if 1000 attempts are all rejected, which has a chance
 * below 2^-256. */
bool pqb_mldsa44_sign(const uint8_t seed[PQB_MLDSA44_SEED_SIZE], const pqb_source *cache,
                      const void *context, size_t context_size, const pqb_mldsa_piece *message,
                      size_t piece_count, const uint8_t random[PQB_MLDSA44_RANDOM_SIZE],
                      uint8_t signature[PQB_MLDSA44_SIGNATURE_SIZE], pqb_mldsa44_work *work);

#endif
