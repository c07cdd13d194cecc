#include "lib/crypto/poly1305.h"

#include "lib/crypto/blocks.h"
#include "lib/crypto/poly1305_blocks.h"

enum {
    BLOCK = 16
};

static void whole_blocks(void *state, const uint8_t *blocks, size_t count) {
    pqb_poly1305_blocks(state, blocks, count, 1);
}

void pqb_poly1305_init(pqb_poly1305_state *state, const uint8_t key[PQB_POLY1305_KEY_SIZE]) {
    pqb_fill(state, 0, sizeof *state);
    for (size_t i = 0; i < 4; i++) {
        state->r[i] = pqb_load_le32(key + 4 * i) & (i == 0 ? 0x0FFFFFFFU : 0x0FFFFFFCU);
        state->s[i] = pqb_load_le32(key + 16 + 4 * i);
    }
}

void pqb_poly1305_update(pqb_poly1305_state *state, const void *data, size_t size) {
    const uint32_t used = state->used;
    state->used = (uint32_t)((used + size) % BLOCK);
    pqb_blocks_feed((pqb_block_kernel){whole_blocks, BLOCK, 4}, state, state->block, used, data,
                    size);
}

/* 1 if h >= p, which is when h + 5 reaches 2^130; else 0. Needs h[4] <= 4. */
static uint32_t reaches_p(const uint32_t h[5]) {
    uint64_t carry = 5;
    for (size_t i = 0; i < 4; i++) {
        carry = (carry + h[i]) >> 32;
    }
    return (h[4] + (uint32_t)carry) >> 2;
}

void pqb_poly1305_final(pqb_poly1305_state *state, uint8_t tag[PQB_POLY1305_TAG_SIZE]) {
    if (state->used > 0) {
        pqb_fill(state->block + state->used, 0, BLOCK - state->used);
        state->block[state->used] = 1;
        pqb_poly1305_blocks(state, state->block, 1, 0);
    }
    /* The last multiplication by r. */
    pqb_fill(state->block, 0, BLOCK);
    pqb_poly1305_blocks(state, state->block, 1, 0);

    /* Modulo 2^128, subtracting p is adding 5. */
    uint64_t sum = 5 * reaches_p(state->h);
    for (size_t i = 0; i < 4; i++) {
        sum += (uint64_t)state->h[i] + state->s[i];
        pqb_store_le32(tag + 4 * i, (uint32_t)sum);
        sum >>= 32;
    }
    pqb_wipe(state, sizeof *state);
}
