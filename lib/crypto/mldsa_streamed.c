/* A key that is used straight from its encoding (FIPS 204, algorithm 22). */
#include "lib/crypto/bytes.h"
#include "lib/crypto/mldsa_key.h"
#include "lib/crypto/mldsa_pack.h"
#include "lib/crypto/mldsa_sample.h"

static bool hash_key(const pqb_mldsa_params *params, const pqb_source *key,
                     uint8_t tr[PQB_MLDSA_TR_SIZE], pqb_mldsa_memory *memory) {
    if (key->size != pqb_mldsa_key_size((pqb_mldsa_set)params->set)) {
        return false;
    }
    pqb_shake256_init(&memory->hash);
    for (uint32_t offset = 0; offset < key->size; offset += sizeof memory->scratch) {
        const uint32_t size = pqb_min(key->size - offset, sizeof memory->scratch);
        const void *part = pqb_source_view(key, offset, &memory->scratch, size);
        if (part == NULL) {
            return false;
        }
        pqb_shake_update(&memory->hash, part, size);
    }
    pqb_shake_final(&memory->hash);
    pqb_shake_squeeze(&memory->hash, tr, PQB_MLDSA_TR_SIZE);
    return true;
}

bool pqb_mldsa_expand_entry(const pqb_mldsa_params *params, const pqb_source *public_key,
                            uint32_t row, uint32_t column, pqb_mldsa_poly *entry) {
    /* The input waits at the end of the entry, which is written from its start. */
    uint8_t *const tail = (uint8_t *)entry + sizeof *entry - PQB_MLDSA_T1_SIZE;
    if (column < params->columns) {
        const uint8_t *rho = pqb_source_view(public_key, 0, tail, PQB_MLDSA_RHO_SIZE);
        if (rho == NULL) {
            return false;
        }
        pqb_mldsa_sample_matrix(entry, rho, row, column);
        return true;
    }
    const uint32_t offset = PQB_MLDSA_RHO_SIZE + row * PQB_MLDSA_T1_SIZE;
    const uint8_t *t1 = pqb_source_view(public_key, offset, tail, PQB_MLDSA_T1_SIZE);
    if (t1 == NULL) {
        return false;
    }
    pqb_mldsa_unpack_t1(entry, t1);
    pqb_mldsa_ntt(entry);
    return true;
}

static bool multiply_row(const pqb_mldsa_params *params, const pqb_source *key, uint32_t row,
                         pqb_mldsa_memory *memory) {
    pqb_fill(&memory->product, 0, sizeof memory->product);
    for (uint32_t column = 0; column <= params->columns; column++) {
        if (!pqb_mldsa_expand_entry(params, key, row, column, &memory->scratch)) {
            return false;
        }
        pqb_mldsa_multiply_add(&memory->product, &memory->scratch, &memory->vector[column]);
    }
    pqb_mldsa_reduce(&memory->product);
    return true;
}

const pqb_mldsa_key_form pqb_mldsa_streamed_form = {hash_key, multiply_row};
