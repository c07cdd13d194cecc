#include "lib/crypto/declassify.h"
#include "lib/crypto/mldsa_pack.h"
#include "lib/crypto/mldsa_secret.h"

static void start_stream(pqb_shake_state *hash, const uint8_t seed[PQB_MLDSA44_SAMPLE_SEED_SIZE],
                         uint32_t index) {
    uint8_t suffix[2];
    pqb_store_le16(suffix, (uint16_t)index);
    pqb_shake256_init(hash);
    pqb_shake_update(hash, seed, PQB_MLDSA44_SAMPLE_SEED_SIZE);
    pqb_shake_update(hash, suffix, sizeof suffix);
    pqb_shake_final(hash);
}

/* Whether a secret candidate is at most `largest`, which becomes public. In: both below 2^31. */
static bool is_kept(uint32_t candidate, uint32_t largest) {
    uint32_t rejected = (largest - candidate) >> 31;
    pqb_declassify(&rejected, sizeof rejected);
    return rejected == 0;
}

void pqb_mldsa44_sample_secret(pqb_mldsa_poly *s, const uint8_t seed[PQB_MLDSA44_SAMPLE_SEED_SIZE],
                               uint32_t index, pqb_shake_state *hash) {
    start_stream(hash, seed, index);
    for (uint32_t count = 0; count < PQB_MLDSA_N;) {
        const uint32_t *block = pqb_shake_squeeze_block(hash);
        for (uint32_t i = 0; i < 2 * PQB_SHAKE256_RATE && count < PQB_MLDSA_N; i++) {
            /* CoeffFromHalfByte, algorithm 15. Up to 14, b / 5 is 13 b / 64, rounded down. */
            const uint32_t b = block[i / 8] >> 4 * (i % 8) & 15;
            if (is_kept(b, 14)) {
                s->at[count++] = PQB_MLDSA44_ETA - (int32_t)(b - 5 * (13 * b >> 6));
            }
        }
    }
}

void pqb_mldsa44_sample_mask(pqb_mldsa_poly *y, const uint8_t seed[PQB_MLDSA44_SAMPLE_SEED_SIZE],
                             uint32_t index, pqb_shake_state *hash,
                             pqb_word scratch[PQB_MLDSA44_Z_SIZE / 4]) {
    start_stream(hash, seed, index);
    pqb_shake_squeeze(hash, scratch, PQB_MLDSA44_Z_SIZE);
    pqb_mldsa44_unpack_mask(y, (const uint8_t *)scratch);
}

/* The challenge is built at two bits to the coefficient, so that all of it is soon visited. */
enum {
    CHALLENGE_WORDS = PQB_MLDSA_N / 16
};

/* Puts two bits at a secret position, and returns those that were there. It does not shift by the
 * position, which takes a varying time on the smallest cores. */
static uint32_t exchange(uint32_t words[CHALLENGE_WORDS], uint32_t position, uint32_t bits) {
    uint32_t place = 3;
    for (uint32_t bit = 0; bit < 4; bit++) {
        place ^= (place ^ place << (2U << bit)) & (0 - (position >> bit & 1));
    }
    uint32_t old = 0;
    for (uint32_t i = 0; i < CHALLENGE_WORDS; i++) {
        const uint32_t mask = place & (0 - (((i ^ position >> 4) - 1) >> 31));
        old |= words[i] & mask;
        words[i] ^= (words[i] ^ bits * 0x55555555) & mask;
    }
    /* This adds up all 16 pairs of bits, of which only one can be set. */
    return old * 0x55555555 >> 30;
}

void pqb_mldsa44_sample_challenge(pqb_mldsa_poly *challenge,
                                  const uint8_t commitment[PQB_MLDSA44_COMMITMENT_SIZE],
                                  pqb_shake_state *hash) {
    uint8_t signs[8];
    uint32_t words[CHALLENGE_WORDS];
    pqb_fill(words, 0, sizeof words);
    pqb_shake256_init(hash);
    pqb_shake_update(hash, commitment, PQB_MLDSA44_COMMITMENT_SIZE);
    pqb_shake_final(hash);
    pqb_shake_squeeze(hash, signs, sizeof signs);

    for (uint32_t placed = 0; placed < PQB_MLDSA44_TAU;) {
        const uint32_t i = PQB_MLDSA_N - PQB_MLDSA44_TAU + placed;
        uint8_t j;
        pqb_shake_squeeze(hash, &j, sizeof j);
        if (is_kept(j, i)) {
            const uint32_t is_negative = (uint32_t)signs[placed / 8] >> placed % 8 & 1;
            const uint32_t moved = exchange(words, j, is_negative << 1 | 1);
            words[i / 16] |= moved << 2 * (i % 16);
            placed++;
        }
    }
    for (uint32_t i = 0; i < PQB_MLDSA_N; i++) {
        challenge->at[i] = (int32_t)(words[i / 16] << (30 - 2 * (i % 16))) >> 30;
    }
}
