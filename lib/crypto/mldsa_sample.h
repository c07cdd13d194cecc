/* ML-DSA's pseudorandom sampling (FIPS 204, section 7.3). The time taken depends on the seed. */
#ifndef PQB_LIB_CRYPTO_MLDSA_SAMPLE_H
#define PQB_LIB_CRYPTO_MLDSA_SAMPLE_H

#include "lib/crypto/mldsa_poly.h"

/* One entry of ExpandA, algorithms 30 and 32. Out: from 0 to q - 1, in the NTT domain.
 * `rho` may lie inside `entry`. */
void pqb_mldsa_sample_matrix(pqb_mldsa_poly *entry, const uint8_t rho[PQB_MLDSA_RHO_SIZE],
                             uint32_t row, uint32_t column);

/* SampleInBall, algorithm 29. Out: -1, 0 or 1. */
void pqb_mldsa_sample_challenge(const pqb_mldsa_params *params, pqb_mldsa_poly *challenge,
                                const uint8_t *commitment);

#endif
