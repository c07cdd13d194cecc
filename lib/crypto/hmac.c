#include "lib/crypto/hmac.h"

#include "lib/crypto/bytes.h"

enum {
    INNER_PAD = 0x36,
    OUTER_PAD = 0x5C,
    KEY_WORDS = PQB_SHA256_BLOCK / 4,
};

/* Xors `pad` into every byte of the key, and starts a hash with the result. */
static void start_hash(pqb_sha256_state *hash, uint32_t key[KEY_WORDS], uint8_t pad) {
    for (size_t i = 0; i < KEY_WORDS; i++) {
        key[i] ^= pad * 0x01010101U;
    }
    pqb_sha256_init(hash);
    pqb_sha256_update(hash, key, PQB_SHA256_BLOCK);
}

void pqb_hmac_init(pqb_hmac_state *state, const void *key, size_t key_size) {
    uint32_t block[KEY_WORDS];
    pqb_fill(block, 0, sizeof block);
    if (key_size > sizeof block) {
        pqb_sha256((uint8_t *)block, key, key_size);
    } else {
        pqb_copy(block, key, key_size);
    }
    start_hash(&state->inner, block, OUTER_PAD);
    pqb_copy(state->outer, state->inner.hash, sizeof state->outer);
    start_hash(&state->inner, block, OUTER_PAD ^ INNER_PAD);
    pqb_wipe(block, sizeof block);
}

void pqb_hmac_update(pqb_hmac_state *state, const void *data, size_t size) {
    pqb_sha256_update(&state->inner, data, size);
}

void pqb_hmac_final(pqb_hmac_state *state, uint8_t mac[PQB_SHA256_SIZE]) {
    /* The inner digest lands where the outer hash would have buffered it. */
    pqb_sha256_state *hash = &state->inner;
    pqb_sha256_final(hash, hash->block);
    pqb_copy(hash->hash, state->outer, sizeof hash->hash);
    hash->length = PQB_SHA256_BLOCK + PQB_SHA256_SIZE;
    pqb_sha256_final(hash, mac);
    pqb_wipe(state, sizeof *state);
}

void pqb_hmac(uint8_t mac[PQB_SHA256_SIZE], const void *key, size_t key_size, const void *data,
              size_t size) {
    pqb_hmac_state state;
    pqb_hmac_init(&state, key, key_size);
    pqb_hmac_update(&state, data, size);
    pqb_hmac_final(&state, mac);
}

void pqb_hkdf_extract(uint8_t prk[PQB_SHA256_SIZE], const void *salt, size_t salt_size,
                      const void *ikm, size_t ikm_size) {
    pqb_hmac(prk, salt, salt_size, ikm, ikm_size);
}

bool pqb_hkdf_expand(uint8_t *out, size_t size, const uint8_t prk[PQB_SHA256_SIZE],
                     const void *info, size_t info_size) {
    if (size > 255 * PQB_SHA256_SIZE) {
        return false;
    }
    uint8_t piece[PQB_SHA256_SIZE];
    for (uint8_t counter = 1; size > 0; counter++) {
        pqb_hmac_state state;
        pqb_hmac_init(&state, prk, PQB_SHA256_SIZE);
        if (counter > 1) {
            pqb_hmac_update(&state, piece, sizeof piece);
        }
        pqb_hmac_update(&state, info, info_size);
        pqb_hmac_update(&state, &counter, 1);
        pqb_hmac_final(&state, piece);
        const size_t taken = pqb_min((uint32_t)size, sizeof piece);
        pqb_copy(out, piece, taken);
        out += taken;
        size -= taken;
    }
    pqb_wipe(piece, sizeof piece);
    return true;
}
