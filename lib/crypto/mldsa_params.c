#include "lib/crypto/mldsa_params.h"

static const pqb_mldsa_params sets[] = {
    /* In the order of the fields; FIPS 204, table 1. */
    {PQB_MLDSA_44, 4, 4, 39, 78, 80, 32, 18, 44, 6},
    {PQB_MLDSA_65, 6, 5, 49, 196, 55, 48, 20, 16, 4},
    {PQB_MLDSA_87, 8, 7, 60, 120, 75, 64, 20, 16, 4},
};

const pqb_mldsa_params *pqb_mldsa_find_params(pqb_mldsa_set set) {
    for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++) {
        if (sets[i].set == set) {
            return &sets[i];
        }
    }
    return NULL;
}

uint32_t pqb_mldsa_key_size(pqb_mldsa_set set) {
    const pqb_mldsa_params *params = pqb_mldsa_find_params(set);
    return params == NULL ? 0 : PQB_MLDSA_RHO_SIZE + (uint32_t)params->rows * PQB_MLDSA_T1_SIZE;
}

uint32_t pqb_mldsa_signature_size(pqb_mldsa_set set) {
    const pqb_mldsa_params *params = pqb_mldsa_find_params(set);
    if (params == NULL) {
        return 0;
    }
    return params->commitment_size + params->columns * pqb_mldsa_packed_size(params->z_bits) +
           pqb_mldsa_hints_size(params);
}
