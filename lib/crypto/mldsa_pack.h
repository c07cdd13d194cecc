/* ML-DSA's encodings (FIPS 204, sections 7.1 and 7.2). */
#ifndef PQB_LIB_CRYPTO_MLDSA_PACK_H
#define PQB_LIB_CRYPTO_MLDSA_PACK_H

#include "lib/crypto/mldsa_poly.h"

/* SimpleBitPack, algorithm 16, with up to 24 `bits`. In: from 0 to 2^bits - 1. */
void pqb_mldsa_pack(uint8_t *out, const pqb_mldsa_poly *poly, uint32_t bits);

/* One polynomial of a public key, algorithm 23. Out: -t1 2^d, from 1 - q to 0.
 * `packed` may be the last bytes of `out`. */
void pqb_mldsa_unpack_t1(pqb_mldsa_poly *out, const uint8_t packed[PQB_MLDSA_T1_SIZE]);

/* One polynomial of z, algorithm 27. `packed` is aligned to 4 bytes. False, with `z` unfinished,
 * unless every coefficient is under gamma1 - beta in magnitude. */
bool pqb_mldsa_unpack_z(const pqb_mldsa_params *params, pqb_mldsa_poly *z, const uint8_t *packed);

/* The same encoding for ML-DSA-44's y, with no bound and so no branch on a coefficient. */
void pqb_mldsa44_unpack_mask(pqb_mldsa_poly *y, const uint8_t *packed);

/* Whether HintBitUnpack, algorithm 21, accepts `hints`. */
bool pqb_mldsa_hints_are_valid(const pqb_mldsa_params *params, const uint8_t *hints);

/* In valid hints, the positions in a row are the bytes from the start of that row up to the start
 * of the next. `row` may be k. */
static inline uint32_t pqb_mldsa_hints_start(const pqb_mldsa_params *params, const uint8_t *hints,
                                             uint32_t row) {
    return row == 0 ? 0 : hints[params->omega + row - 1];
}

#endif
