/* The parameter sets of ML-DSA (FIPS 204, section 4). */
#ifndef PQB_LIB_CRYPTO_MLDSA_PARAMS_H
#define PQB_LIB_CRYPTO_MLDSA_PARAMS_H

#include "lib/crypto/mldsa.h"

enum {
    PQB_MLDSA_Q = 8380417,
    PQB_MLDSA_N = 256,
    PQB_MLDSA_D = 13,

    PQB_MLDSA_MAX_COLUMNS = 7,
    PQB_MLDSA_MAX_COMMITMENT_SIZE = 64,
    PQB_MLDSA_MAX_HINTS_SIZE = 84,
    PQB_MLDSA_MAX_CONTEXT_SIZE = 255,

    PQB_MLDSA_RHO_SIZE = 32,
    PQB_MLDSA_TR_SIZE = 64,
    PQB_MLDSA_MU_SIZE = 64,
    PQB_MLDSA_T1_SIZE = 320, /* of one polynomial */
};

typedef struct {
    uint8_t set;
    uint8_t rows;    /* k */
    uint8_t columns; /* l */
    uint8_t tau;
    uint8_t beta;
    uint8_t omega;
    uint8_t commitment_size; /* of c-tilde: lambda / 4 */
    uint8_t z_bits;          /* gamma1 is 2^(z_bits - 1) */
    uint8_t w1_values;       /* (q - 1) / (2 gamma2) */
    uint8_t w1_bits;
} pqb_mldsa_params;

/* NULL for an unknown set. */
const pqb_mldsa_params *pqb_mldsa_find_params(pqb_mldsa_set set);

/* The size of a polynomial packed at `bits` to the coefficient. */
static inline uint32_t pqb_mldsa_packed_size(uint32_t bits) {
    return PQB_MLDSA_N / 8 * bits;
}

static inline uint32_t pqb_mldsa_hints_size(const pqb_mldsa_params *params) {
    return (uint32_t)params->omega + params->rows;
}

#endif
