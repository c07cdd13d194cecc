#include "lib/crypto/mldsa_poly.h"

/* a zeta modulo q, by Shoup's method. Out: between -e q and (1 + e) q, where e is |a| / 2^32. */
static int32_t twiddle(int32_t a, const pqb_mldsa_zeta *zeta) {
    const int32_t quotient = pqb_mldsa_high_product(a, zeta->quotient);
    return (int32_t)((uint32_t)a * (uint32_t)zeta->value - (uint32_t)quotient * PQB_MLDSA_Q);
}

void pqb_mldsa_ntt(pqb_mldsa_poly *poly) {
    const pqb_mldsa_zeta *zeta = pqb_mldsa_zetas;
    for (size_t length = PQB_MLDSA_N / 2; length > 0; length /= 2) {
        for (int32_t *w = poly->at; w < poly->at + PQB_MLDSA_N; w += 2 * length) {
            zeta++;
            for (size_t j = 0; j < length; j++) {
                const int32_t product = twiddle(w[j + length], zeta);
                w[j + length] = w[j] - product;
                w[j] += product;
            }
        }
    }
}

void pqb_mldsa_inverse_ntt(pqb_mldsa_poly *poly) {
    const pqb_mldsa_zeta *zeta = pqb_mldsa_zetas + PQB_MLDSA_N;
    for (size_t length = 1; length < PQB_MLDSA_N; length *= 2) {
        for (int32_t *w = poly->at; w < poly->at + PQB_MLDSA_N; w += 2 * length) {
            zeta--;
            for (size_t j = 0; j < length; j++) {
                const int32_t difference = w[j + length] - w[j];
                w[j] += w[j + length];
                w[j + length] = twiddle(difference, zeta);
            }
        }
    }
}
