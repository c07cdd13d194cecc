/* ML-DSA.KeyGen_internal (FIPS 204, algorithm 6), one row of A at a time. */
#include "lib/crypto/declassify.h"
#include "lib/crypto/mldsa_pack.h"
#include "lib/crypto/mldsa_sample.h"
#include "lib/crypto/mldsa_signer.h"

enum {
    RANK = PQB_MLDSA44_RANK,
    T1_BITS = 10,
};

void pqb_mldsa44_expand_seed(const uint8_t seed[PQB_MLDSA44_SEED_SIZE],
                             pqb_mldsa44_memory *memory) {
    const uint8_t dimensions[2] = {RANK, RANK};
    pqb_shake_state *hash = &memory->hash;
    pqb_shake256_init(hash);
    pqb_shake_update(hash, seed, PQB_MLDSA44_SEED_SIZE);
    pqb_shake_update(hash, dimensions, sizeof dimensions);
    pqb_shake_final(hash);
    pqb_shake_squeeze(hash, memory->rho, sizeof memory->rho);
    pqb_shake_squeeze(hash, memory->sample_seed, sizeof memory->sample_seed);
    pqb_shake_squeeze(hash, memory->key, sizeof memory->key);
    pqb_declassify(memory->rho, sizeof memory->rho); /* it starts the public key */

    for (uint32_t i = 0; i < RANK; i++) {
        pqb_mldsa44_sample_secret(&memory->s1[i], memory->sample_seed, i, hash);
        pqb_mldsa44_sample_secret(&memory->s2[i], memory->sample_seed, RANK + i, hash);
    }
}

static bool put(const pqb_sink *cache, const void *data, uint32_t size) {
    return cache == NULL || cache->write(cache->context, data, size);
}

/* Writes a row of A, and sets `product` to that polynomial of t. `s1` is in the NTT domain. */
static bool write_matrix_row(const pqb_sink *cache, uint32_t row, pqb_mldsa44_memory *memory) {
    for (uint32_t column = 0; column < RANK; column++) {
        pqb_mldsa_sample_matrix(&memory->matrix_row[column], memory->rho, row, column);
    }
    for (uint32_t first = 0; first < PQB_MLDSA_N; first += PQB_MLDSA_STRIP_LENGTH) {
        pqb_mldsa_pack_strip(memory->scratch, memory->matrix_row, RANK, first);
        pqb_mldsa_multiply_strip(&memory->product, memory->scratch, memory->s1, RANK, first);
        if (!put(cache, memory->scratch, pqb_mldsa_strip_size(RANK))) {
            return false;
        }
    }
    pqb_mldsa_inverse_ntt(&memory->product);
    pqb_mldsa44_add_error(&memory->product, &memory->s2[row]);
    /* The public key drops t0 only to be shorter (FIPS 204, section 6.1). */
    pqb_declassify(&memory->product, sizeof memory->product);
    return true;
}

/* Power2Round, algorithm 35, of `product`. Adds t1 to `public_key`, and writes t0. */
static bool write_t(const pqb_sink *cache, uint32_t row, pqb_mldsa44_memory *memory) {
    pqb_mldsa_poly *t0 = &memory->product;
    pqb_mldsa_poly *t1 = memory->matrix_row;
    for (size_t i = 0; i < PQB_MLDSA_N; i++) {
        t1->at[i] = (t0->at[i] + (1 << (PQB_MLDSA_D - 1)) - 1) >> PQB_MLDSA_D;
        t0->at[i] -= t1->at[i] << PQB_MLDSA_D;
    }
    pqb_mldsa_pack(memory->public_key + PQB_MLDSA_RHO_SIZE + row * PQB_MLDSA_T1_SIZE, t1, T1_BITS);

    pqb_mldsa_ntt(t0);
    pqb_mldsa_reduce(t0);
    for (uint32_t first = 0; first < PQB_MLDSA_N; first += PQB_MLDSA_STRIP_LENGTH) {
        pqb_mldsa_pack_strip(memory->scratch, t0, 1, first);
        if (!put(cache, memory->scratch, pqb_mldsa_strip_size(1))) {
            return false;
        }
    }
    return true;
}

static bool write_cache(const pqb_sink *cache, pqb_mldsa44_memory *memory) {
    memory->scratch[0] = PQB_MLDSA44_CACHE_TAG;
    if (!put(cache, memory->scratch, PQB_MLDSA44_CACHE_ROWS)) {
        return false;
    }
    for (uint32_t column = 0; column < RANK; column++) {
        pqb_mldsa_ntt(&memory->s1[column]);
    }
    pqb_copy(memory->public_key, memory->rho, sizeof memory->rho);
    for (uint32_t row = 0; row < RANK; row++) {
        if (!write_matrix_row(cache, row, memory) || !write_t(cache, row, memory)) {
            return false;
        }
    }
    pqb_shake256_init(&memory->hash);
    pqb_shake_update(&memory->hash, memory->public_key, sizeof memory->public_key);
    pqb_shake_final(&memory->hash);
    pqb_shake_squeeze(&memory->hash, memory->digest, PQB_MLDSA_TR_SIZE);
    return put(cache, memory->digest, PQB_MLDSA_TR_SIZE) &&
           put(cache, memory->rho, sizeof memory->rho);
}

bool pqb_mldsa44_prepare_expanded(const pqb_sink *cache, uint8_t public_key[PQB_MLDSA44_KEY_SIZE],
                                  pqb_mldsa44_memory *memory) {
    const bool done = write_cache(cache, memory);
    if (done && public_key != NULL) {
        pqb_copy(public_key, memory->public_key, PQB_MLDSA44_KEY_SIZE);
    }
    pqb_wipe(memory, sizeof *memory);
    return done;
}

bool pqb_mldsa44_prepare(const uint8_t seed[PQB_MLDSA44_SEED_SIZE], const pqb_sink *cache,
                         uint8_t public_key[PQB_MLDSA44_KEY_SIZE], pqb_mldsa44_work *work) {
    pqb_mldsa44_memory *memory = (pqb_mldsa44_memory *)work;
    pqb_mldsa44_expand_seed(seed, memory);
    return pqb_mldsa44_prepare_expanded(cache, public_key, memory);
}
