#include "lib/crypto/sha512.h"

#include "lib/crypto/sha2.h"

static const pqb_block_kernel kernel = {pqb_sha512_blocks, PQB_SHA512_BLOCK, 1};

void pqb_sha512_init(pqb_sha512_state *state) {
    pqb_copy(state->hash, pqb_sha2_initial, sizeof state->hash);
    state->length = 0;
}

void pqb_sha512_update(pqb_sha512_state *state, const void *data, size_t size) {
    const size_t used = state->length % PQB_SHA512_BLOCK;
    state->length += size;
    pqb_blocks_feed(kernel, state->hash, state->block, used, data, size);
}

void pqb_sha512_output(uint8_t *digest, const uint64_t hash[8], size_t size) {
    for (size_t i = 0; i < size / 8; i++) {
        const uint64_t word = hash[i];
        pqb_store_be32(digest + 8 * i, (uint32_t)(word >> 32));
        pqb_store_be32(digest + 8 * i + 4, (uint32_t)word);
    }
}

void pqb_sha512_final(pqb_sha512_state *state, uint8_t digest[PQB_SHA512_SIZE]) {
    pqb_sha2_finish(kernel, state->hash, state->block, state->length);
    pqb_sha512_output(digest, state->hash, PQB_SHA512_SIZE);
}

void pqb_sha512(uint8_t digest[PQB_SHA512_SIZE], const void *data, size_t size) {
    pqb_sha512_state state;
    pqb_sha512_init(&state);
    pqb_sha512_update(&state, data, size);
    pqb_sha512_final(&state, digest);
}
