#include "lib/crypto/mldsa_secret.h"

enum {
    GAMMA2 = PQB_MLDSA44_GAMMA2,
    UNSCALE = 41978, /* 2^56 modulo q */
};

/* The value that a scaled coefficient stands for. Out: under 0.69q in magnitude, so a value under
 * 0.31q comes out as itself. */
static inline int32_t unscale(int32_t coefficient) {
    return pqb_mldsa_multiply(coefficient, UNSCALE);
}

/* In: from -q to q - 1. Out: from 0 to q - 1. */
static inline int32_t least_residue(int32_t a) {
    return a + (a >> 31 & PQB_MLDSA_Q);
}

/* The top bit is set if |a| >= bound. In: both under 2^30 in magnitude. */
static inline uint32_t reaches(int32_t a, int32_t bound) {
    return (uint32_t)(bound - 1 - a) | (uint32_t)(bound - 1 + a);
}

typedef struct {
    uint32_t high;
    int32_t low;
} parts;

/* Decompose, algorithm 36. In: magnitude up to 0.98q; beyond that the parts are arbitrary. */
static inline parts decompose(int32_t r) {
    /* Moved up by gamma2, the intervals are 0 to 2 gamma2, then 2 gamma2 + 1 to 4 gamma2, and so
     * on. The reciprocal is rounded up, and gives exact quotients below 2^27. */
    const uint32_t reciprocal = (uint32_t)((UINT64_C(1) << 45) / (2 * GAMMA2) + 1);
    const int32_t moved = least_residue(r + GAMMA2);
    const uint32_t dividend = (uint32_t)(moved + (-moved >> 31));
    const uint32_t high = (uint32_t)((uint64_t)dividend * reciprocal >> 45);
    return (parts){high, (int32_t)((uint32_t)moved - (2 * high + 1) * GAMMA2)};
}

void pqb_mldsa44_add_error(pqb_mldsa_poly *product, const pqb_mldsa_poly *s2) {
    for (size_t i = 0; i < PQB_MLDSA_N; i++) {
        product->at[i] = least_residue(unscale(product->at[i]) + s2->at[i]);
    }
}

uint32_t pqb_mldsa44_respond(pqb_mldsa_poly *y, pqb_mldsa_poly *w, const pqb_mldsa_poly *product) {
    uint32_t too_large = 0;
    for (size_t i = 0; i < PQB_MLDSA_N; i++) {
        /* Neither product is over beta in magnitude, and beta is under 128. */
        const int32_t both = unscale(product->at[i]);
        const int32_t cs2 = (both + 128) >> 8;
        const int32_t z = y->at[i] + both - 256 * cs2;
        const int32_t r = unscale(w->at[i]) - cs2;
        too_large |= reaches(z, PQB_MLDSA44_GAMMA1 - PQB_MLDSA44_BETA) |
                     reaches(decompose(r).low, GAMMA2 - PQB_MLDSA44_BETA);
        y->at[i] = z;
        w->at[i] = r;
    }
    return too_large >> 31;
}

uint32_t pqb_mldsa44_make_hints(pqb_mldsa_poly *w, const pqb_mldsa_poly *product) {
    uint32_t too_large = 0;
    uint32_t sum = 0;
    for (size_t i = 0; i < PQB_MLDSA_N; i++) {
        /* MakeHint, algorithm 39. */
        const int32_t ct0 = unscale(product->at[i]);
        const uint32_t change = decompose(w->at[i]).high ^ decompose(w->at[i] + ct0).high;
        const uint32_t hint = (0 - change) >> 31;
        too_large |= reaches(ct0, GAMMA2);
        sum += hint;
        w->at[i] = (int32_t)hint;
    }
    return sum + (too_large >> 31) * (PQB_MLDSA44_OMEGA + 1);
}
