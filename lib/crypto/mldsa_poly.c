#include "lib/crypto/mldsa_poly.h"

void pqb_mldsa_multiply_add(pqb_mldsa_poly *sum, const pqb_mldsa_poly *a, const pqb_mldsa_poly *b) {
#pragma GCC unroll 4
    for (size_t i = 0; i < PQB_MLDSA_N; i++) {
        sum->at[i] += pqb_mldsa_multiply(a->at[i], b->at[i]);
    }
}

void pqb_mldsa_reduce(pqb_mldsa_poly *poly) {
    for (size_t i = 0; i < PQB_MLDSA_N; i++) {
        /* q is within 2^13 of 2^23. */
        poly->at[i] -= ((poly->at[i] + (1 << 22)) >> 23) * PQB_MLDSA_Q;
    }
}
