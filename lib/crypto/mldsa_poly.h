/* Arithmetic on ML-DSA's polynomials (FIPS 204, sections 7.5 and 7.6). A coefficient is any signed
 * representative modulo q, within the bounds that each function states. Nothing here branches on
 * a coefficient. */
#ifndef PQB_LIB_CRYPTO_MLDSA_POLY_H
#define PQB_LIB_CRYPTO_MLDSA_POLY_H

#include "lib/crypto/mldsa_params.h"

enum {
    PQB_MLDSA_Q_INVERSE = 58728449
}; /* modulo 2^32 */

typedef struct {
    int32_t at[PQB_MLDSA_N];
} pqb_mldsa_poly;

/* A root of unity, with the quotient that makes multiplying by it cheap. */
typedef struct {
    int32_t value;
    int32_t quotient; /* value 2^32 / q, rounded toward 0 */
} pqb_mldsa_zeta;

extern const pqb_mldsa_zeta pqb_mldsa_zetas[PQB_MLDSA_N];

/* The floor of a b / 2^32. */
static inline int32_t pqb_mldsa_high_product(int32_t a, int32_t b) {
    return (int32_t)((int64_t)a * b >> 32);
}

/* a b / 2^32 modulo q, by Montgomery's method. Out: at most |a b| / 2^32 + q/2 in magnitude. */
static inline int32_t pqb_mldsa_multiply(int32_t a, int32_t b) {
    const int32_t multiple = (int32_t)((uint32_t)a * (uint32_t)b * PQB_MLDSA_Q_INVERSE);
    return pqb_mldsa_high_product(a, b) - pqb_mldsa_high_product(multiple, PQB_MLDSA_Q);
}

/* NTT, algorithm 41. In: magnitudes up to q. Out: under 10q, as a layer adds at most 1.02q. */
void pqb_mldsa_ntt(pqb_mldsa_poly *poly);

/* Algorithm 42 without its last step, so 256 times the inverse of the NTT.
 * In: magnitudes up to 3q/4. Out: up to 192q, which leaves 64q of room below 2^31. */
void pqb_mldsa_inverse_ntt(pqb_mldsa_poly *poly);

/* Adds a b / 2^32 to `sum`, coefficient by coefficient.
 * In: magnitudes of a and b up to 10q. Out: those of `sum` grow by less than 0.7q. */
void pqb_mldsa_multiply_add(pqb_mldsa_poly *sum, const pqb_mldsa_poly *a, const pqb_mldsa_poly *b);

/* In: magnitudes up to 16q. Out: the same residues, under 0.52q. */
void pqb_mldsa_reduce(pqb_mldsa_poly *poly);

#endif
