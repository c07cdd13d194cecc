#include "lib/crypto/mldsa_sample.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/shake.h"

/* CoeffFromThreeBytes, algorithm 14, on the low three bytes of `bytes`. It writes `*next` even if
 * it rejects them. Returns where the next coefficient goes. */
static int32_t *consider(int32_t *next, uint32_t bytes) {
    const int32_t candidate = (int32_t)(bytes & 0x7FFFFF);
    *next = candidate;
    return candidate < PQB_MLDSA_Q ? next + 1 : next;
}

/* Keeps the acceptable candidates of a block, until `next` reaches `end`. */
static int32_t *consider_block(int32_t *next, const int32_t *end, const uint32_t *block) {
    const uint32_t *const block_end = block + PQB_SHAKE128_RATE / 4;
    for (; block != block_end && end - next >= 4; block += 3) {
        const uint32_t first = block[0];
        const uint32_t second = block[1];
        const uint32_t third = block[2];
        next = consider(next, first);
        next = consider(next, first >> 24 | second << 8);
        next = consider(next, second >> 16 | third << 16);
        next = consider(next, third >> 8);
    }
    for (const uint8_t *in = (const uint8_t *)block;
         in != (const uint8_t *)block_end && next != end; in += 3) {
        next = consider(next, pqb_load_le16(in) | (uint32_t)in[2] << 16);
    }
    return next;
}

void pqb_mldsa_sample_matrix(pqb_mldsa_poly *entry, const uint8_t rho[PQB_MLDSA_RHO_SIZE],
                             uint32_t row, uint32_t column) {
    const uint8_t position[2] = {(uint8_t)column, (uint8_t)row};
    pqb_shake_state stream;
    pqb_shake128_init(&stream);
    pqb_shake_update(&stream, rho, PQB_MLDSA_RHO_SIZE);
    pqb_shake_update(&stream, position, sizeof position);
    pqb_shake_final(&stream);

    const int32_t *const end = entry->at + PQB_MLDSA_N;
    for (int32_t *next = entry->at; next != end;) {
        next = consider_block(next, end, pqb_shake_squeeze_block(&stream));
    }
}

void pqb_mldsa_sample_challenge(const pqb_mldsa_params *params, pqb_mldsa_poly *challenge,
                                const uint8_t *commitment) {
    pqb_shake_state stream;
    pqb_shake256_init(&stream);
    pqb_shake_update(&stream, commitment, params->commitment_size);
    pqb_shake_final(&stream);

    const uint32_t *block = pqb_shake_squeeze_block(&stream);
    uint64_t signs = block[0] | (uint64_t)block[1] << 32;
    uint32_t used = sizeof signs;
    pqb_fill(challenge, 0, sizeof *challenge);
    for (uint32_t i = PQB_MLDSA_N - (uint32_t)params->tau; i < PQB_MLDSA_N;) {
        if (used == PQB_SHAKE256_RATE) {
            block = pqb_shake_squeeze_block(&stream);
            used = 0;
        }
        const uint32_t j = ((const uint8_t *)block)[used++];
        if (j <= i) {
            challenge->at[i++] = challenge->at[j];
            challenge->at[j] = 1 - 2 * (int32_t)(signs & 1);
            signs >>= 1;
        }
    }
}
