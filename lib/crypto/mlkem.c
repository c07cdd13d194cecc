#include "lib/crypto/mlkem.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/sha3.h"

enum {
    K = PQB_MLKEM_K,
    SEED_SIZE = 32,
    RHO_OFFSET = K * PQB_MLKEM_POLY_SIZE,
    U_BITS = 10,
    V_BITS = 4,
    U_SIZE = PQB_MLKEM_N / 8 * U_BITS, /* of each of its polynomials */
};

static bool passes_modulus_check(const uint8_t *key, pqb_mlkem_work *work) {
    for (size_t i = 0; i < K; i++) {
        if (!pqb_mlkem_decode(&work->term, key + i * PQB_MLKEM_POLY_SIZE)) {
            return false;
        }
    }
    return true;
}

/* (K, r) = G(m || H(ek)). */
static void derive_seeds(const uint8_t *key, const uint8_t *m, pqb_mlkem_work *work) {
    pqb_sha3_256_init(&work->sponge);
    pqb_shake_update(&work->sponge, key, PQB_MLKEM_KEY_SIZE);
    pqb_sha3_final(&work->sponge, work->seeds);
    pqb_sha3_512_init(&work->sponge);
    pqb_shake_update(&work->sponge, m, PQB_MLKEM_RANDOM_SIZE);
    pqb_shake_update(&work->sponge, work->seeds, PQB_SHA3_256_SIZE);
    pqb_sha3_final(&work->sponge, work->seeds);
}

/* Noise from PRF(r, index), whose 128 bytes fit in one block. */
static void sample_noise(pqb_mlkem_poly *out, uint8_t index, pqb_mlkem_work *work) {
    pqb_shake256_init(&work->sponge);
    pqb_shake_update(&work->sponge, work->seeds + PQB_MLKEM_SECRET_SIZE, SEED_SIZE);
    pqb_shake_update(&work->sponge, &index, 1);
    pqb_shake_final(&work->sponge);
    pqb_mlkem_sample_noise(out, pqb_shake_squeeze_block(&work->sponge));
}

/* An entry of the transpose of A, with t below it as row K. */
static void load_entry(const uint8_t *key, uint8_t row, uint8_t column, pqb_mlkem_work *work) {
    if (row == K) {
        /* The modulus check has passed. */
        (void)pqb_mlkem_decode(&work->term, key + column * PQB_MLKEM_POLY_SIZE);
        return;
    }
    const uint8_t position[2] = {row, column};
    pqb_shake128_init(&work->sponge);
    pqb_shake_update(&work->sponge, key + RHO_OFFSET, SEED_SIZE);
    pqb_shake_update(&work->sponge, position, sizeof position);
    pqb_shake_final(&work->sponge);
    pqb_mlkem_sample_uniform(&work->term, &work->sponge);
}

/* K-PKE.Encrypt (algorithm 14), a polynomial at a time: the K of u, then v. */
static void encrypt(uint8_t *ciphertext, const uint8_t *key, const uint8_t *m,
                    pqb_mlkem_work *work) {
    for (size_t i = 0; i < K; i++) {
        sample_noise(&work->y[i], (uint8_t)i, work);
        pqb_mlkem_ntt(&work->y[i]);
    }
    for (size_t row = 0; row <= K; row++) {
        pqb_fill(&work->sum, 0, sizeof work->sum);
        for (size_t column = 0; column < K; column++) {
            load_entry(key, (uint8_t)row, (uint8_t)column, work);
            pqb_mlkem_multiply_add(&work->sum, &work->term, &work->y[column]);
        }
        pqb_mlkem_inverse_ntt(&work->sum);
        sample_noise(&work->term, (uint8_t)(K + row), work);
        if (row == K) {
            pqb_mlkem_add_message(&work->term, m);
        }
        pqb_mlkem_compress(ciphertext + row * U_SIZE, &work->sum, &work->term,
                           row == K ? V_BITS : U_BITS);
    }
}

bool pqb_mlkem_encapsulate(uint8_t secret[PQB_MLKEM_SECRET_SIZE],
                           uint8_t ciphertext[PQB_MLKEM_CIPHERTEXT_SIZE],
                           const uint8_t key[PQB_MLKEM_KEY_SIZE],
                           const uint8_t random[PQB_MLKEM_RANDOM_SIZE], pqb_mlkem_work *work) {
    if (!passes_modulus_check(key, work)) {
        return false;
    }
    derive_seeds(key, random, work);
    encrypt(ciphertext, key, random, work);
    pqb_copy(secret, work->seeds, PQB_MLKEM_SECRET_SIZE);
    pqb_wipe(work, sizeof *work);
    return true;
}
