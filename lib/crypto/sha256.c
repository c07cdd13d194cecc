#include "lib/crypto/sha256.h"

#include "lib/crypto/sha2.h"

static const pqb_block_kernel kernel = {pqb_sha256_blocks, PQB_SHA256_BLOCK, 1};

void pqb_sha256_init(pqb_sha256_state *state) {
    for (size_t i = 0; i < 8; i++) {
        state->hash[i] = (uint32_t)(pqb_sha2_initial[i] >> 32);
    }
    state->length = 0;
}

void pqb_sha256_update(pqb_sha256_state *state, const void *data, size_t size) {
    const size_t used = state->length % PQB_SHA256_BLOCK;
    state->length += size;
    pqb_blocks_feed(kernel, state->hash, state->block, used, data, size);
}

void pqb_sha256_output(uint8_t *digest, const uint32_t hash[8], size_t size) {
    for (const uint8_t *end = digest + size; digest != end; digest += 4) {
        pqb_store_be32(digest, *hash++);
    }
}

void pqb_sha256_final(pqb_sha256_state *state, uint8_t digest[PQB_SHA256_SIZE]) {
    pqb_sha2_finish(kernel, state->hash, state->block, state->length);
    pqb_sha256_output(digest, state->hash, PQB_SHA256_SIZE);
}

void pqb_sha256(uint8_t digest[PQB_SHA256_SIZE], const void *data, size_t size) {
    pqb_sha256_state state;
    pqb_sha256_init(&state);
    pqb_sha256_update(&state, data, size);
    pqb_sha256_final(&state, digest);
    pqb_wipe(&state, sizeof state);
}
