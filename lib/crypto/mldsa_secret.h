/* The sampling and rounding that ML-DSA-44 does on secrets (FIPS 204, sections 7.3 and 7.4).
 * Nothing here branches on a coefficient or indexes with one. A sampler reveals which candidates
 * it rejects, and that is independent of those it keeps. */
#ifndef PQB_LIB_CRYPTO_MLDSA_SECRET_H
#define PQB_LIB_CRYPTO_MLDSA_SECRET_H

#include "lib/crypto/bytes.h"
#include "lib/crypto/mldsa_poly.h"
#include "lib/crypto/shake.h"

/* FIPS 204, table 1. */
enum {
    PQB_MLDSA44_RANK = 4, /* both k and l */
    PQB_MLDSA44_ETA = 2,
    PQB_MLDSA44_TAU = 39,
    PQB_MLDSA44_BETA = PQB_MLDSA44_TAU * PQB_MLDSA44_ETA,
    PQB_MLDSA44_OMEGA = 80,
    PQB_MLDSA44_Z_BITS = 18,
    PQB_MLDSA44_GAMMA1 = 1 << (PQB_MLDSA44_Z_BITS - 1),
    PQB_MLDSA44_GAMMA2 = (PQB_MLDSA_Q - 1) / 88,

    PQB_MLDSA44_COMMITMENT_SIZE = 32,
    PQB_MLDSA44_SAMPLE_SEED_SIZE = 64,
    PQB_MLDSA44_Z_SIZE = PQB_MLDSA_N / 8 * PQB_MLDSA44_Z_BITS, /* of one polynomial */
};

/* The samplers leave secrets in `hash` and `scratch`, for the caller to wipe. */

/* One polynomial of ExpandS, algorithms 31 and 33. Out: from -2 to 2. */
void pqb_mldsa44_sample_secret(pqb_mldsa_poly *s, const uint8_t seed[PQB_MLDSA44_SAMPLE_SEED_SIZE],
                               uint32_t index, pqb_shake_state *hash);

/* One polynomial of ExpandMask, algorithm 34. `index` is below 2^16.
 * Out: from 1 - gamma1 to gamma1. */
void pqb_mldsa44_sample_mask(pqb_mldsa_poly *y, const uint8_t seed[PQB_MLDSA44_SAMPLE_SEED_SIZE],
                             uint32_t index, pqb_shake_state *hash,
                             pqb_word scratch[PQB_MLDSA44_Z_SIZE / 4]);

/* SampleInBall, algorithm 29, for a commitment that may yet be rejected. Out: -1, 0 or 1. */
void pqb_mldsa44_sample_challenge(pqb_mldsa_poly *challenge,
                                  const uint8_t commitment[PQB_MLDSA44_COMMITMENT_SIZE],
                                  pqb_shake_state *hash);

/* Below, a polynomial is "scaled" if it is as a Montgomery product and then pqb_mldsa_inverse_ntt
 * leave it: each coefficient stands for its value over 2^24, and has a magnitude up to 192q. */

/* Replaces the scaled A s1 with t = A s1 + s2. In: s2 from -2 to 2. Out: from 0 to q - 1. */
void pqb_mldsa44_add_error(pqb_mldsa_poly *product, const pqb_mldsa_poly *s2);

/* Lines 20 to 23 of algorithm 7, for one row. Replaces y with z, and the scaled w with w - c s2.
 * Returns 1 if z or the low bits of w - c s2 are too large, and otherwise 0.
 * In: `product` is the scaled c s1 + 256 c s2, and y is up to gamma1 in magnitude.
 * Out: magnitudes in w under 0.7q. */
uint32_t pqb_mldsa44_respond(pqb_mldsa_poly *y, pqb_mldsa_poly *w, const pqb_mldsa_poly *product);

/* Lines 26 to 28, for one row. Replaces w - c s2 with the hints, each 0 or 1. Returns their sum,
 * plus omega + 1 if c t0 is too large. In: `product` is the scaled c t0, and w is under 0.7q. */
uint32_t pqb_mldsa44_make_hints(pqb_mldsa_poly *w, const pqb_mldsa_poly *product);

#endif
