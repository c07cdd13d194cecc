/* ML-DSA's high-order bits and hints (FIPS 204, section 7.4).
 *
 * These take a polynomial w as a Montgomery product and then pqb_mldsa_inverse_ntt leave it: each
 * coefficient is some representative of w / 2^24. */
#ifndef PQB_LIB_CRYPTO_MLDSA_ROUND_H
#define PQB_LIB_CRYPTO_MLDSA_ROUND_H

#include "lib/crypto/mldsa_poly.h"

enum {
    PQB_MLDSA_MAX_W1_SIZE = 192
}; /* of one polynomial */

/* Moves a coefficient so that its high bits are what UseHint, algorithm 40, gives for a hint of 1.
 * In: magnitude up to 192q. Out: up to 193q. */
int32_t pqb_mldsa_use_hint(const pqb_mldsa_params *params, int32_t coefficient);

/* w1Encode of HighBits, algorithms 28 and 37, for one polynomial with any coefficients. It may
 * overwrite all of `out`, though the encoding has only w1_bits to the coefficient. */
void pqb_mldsa_pack_high_bits(const pqb_mldsa_params *params, uint8_t out[PQB_MLDSA_MAX_W1_SIZE],
                              const pqb_mldsa_poly *w);

#endif
