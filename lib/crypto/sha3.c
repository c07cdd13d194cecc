#include "lib/crypto/sha3.h"

#include "lib/crypto/bytes.h"

/* The capacity is twice the digest. */
static void init(pqb_shake_state *state, uint32_t digest_size) {
    pqb_fill(state, 0, sizeof *state);
    state->rate = (uint32_t)sizeof state->lanes - 2 * digest_size;
}

void pqb_sha3_256_init(pqb_shake_state *state) {
    init(state, PQB_SHA3_256_SIZE);
}

void pqb_sha3_512_init(pqb_shake_state *state) {
    init(state, PQB_SHA3_512_SIZE);
}

void pqb_sha3_final(pqb_shake_state *state, uint8_t *digest) {
    /* The suffix 01, then pad10*1. */
    uint8_t *block = (uint8_t *)state->lanes;
    block[state->position] ^= 0x06;
    block[state->rate - 1] ^= 0x80;
    pqb_copy(digest, pqb_shake_squeeze_block(state), (sizeof state->lanes - state->rate) / 2);
    pqb_wipe(state, sizeof *state);
}
