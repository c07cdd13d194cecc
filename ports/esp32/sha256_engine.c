/* SHA-256's compression function on the chip's engine, in place of the library's kernel. Each call
 * loads and saves the whole state, so hashes may be interleaved and forked. */
#include "lib/crypto/sha2.h"
#include "lib/crypto/sha256.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

enum {
    MODE = 0x00,
    MODE_SHA256 = 2,
    CONTINUE = 0x14,
    BUSY = 0x18,
    /* Both hold bytes in the standard's order. */
    STATE = 0x40,
    MESSAGE = 0x80,
};

static inline __attribute__((always_inline)) uint32_t reversed(uint32_t word) {
    return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

static inline __attribute__((always_inline)) void begin(const uint32_t hash[8]) {
    ESP_REGISTER(pqb_esp_sha, MODE) = MODE_SHA256;
    for (size_t i = 0; i < 8; i++) {
        (&ESP_REGISTER(pqb_esp_sha, STATE))[i] = reversed(hash[i]);
    }
}

static inline __attribute__((always_inline)) void start_block(const uint8_t *block) {
    volatile uint32_t *message = &ESP_REGISTER(pqb_esp_sha, MESSAGE);
    if ((uintptr_t)block % 4 == 0) {
#pragma GCC unroll 16
        for (size_t i = 0; i < 16; i++) {
            message[i] = ((const pqb_word *)block)[i];
        }
    } else {
        for (size_t i = 0; i < 16; i++) {
            message[i] = pqb_load_le32(block + 4 * i);
        }
    }
    ESP_REGISTER(pqb_esp_sha, CONTINUE) = 1;
}

static inline __attribute__((always_inline)) void finish_block(void) {
    while (ESP_REGISTER(pqb_esp_sha, BUSY) != 0) {
    }
}

static inline __attribute__((always_inline)) void end(uint32_t hash[8]) {
    for (size_t i = 0; i < 8; i++) {
        hash[i] = reversed((&ESP_REGISTER(pqb_esp_sha, STATE))[i]);
    }
}

void pqb_sha256_blocks(void *hash, const uint8_t *blocks, size_t count) {
    begin(hash);
    for (size_t i = 0; i < count; i++) {
        start_block(blocks + PQB_SHA256_BLOCK * i);
        finish_block();
    }
    end(hash);
}

static inline __attribute__((always_inline)) void copy_block(uint8_t *to, const uint8_t *from) {
#pragma GCC unroll 16
    for (size_t i = 0; i < 16; i++) {
        ((pqb_word *)to)[i] = ((const pqb_word *)from)[i];
    }
    pqb_barrier(); /* so that the hash reads the copy, not these registers */
}

const uint8_t *pqb_esp_sha256_copy(uint8_t digest[PQB_SHA256_SIZE], uint8_t *to,
                                   const uint8_t *from, uint32_t size) {
    const uint32_t rest = size % PQB_SHA256_BLOCK;
    pqb_sha256_state state;
    pqb_sha256_init(&state);
    begin(state.hash);
    for (uint32_t left = size / PQB_SHA256_BLOCK; left > 0; left--) {
        copy_block(to, from);
        finish_block();
        start_block(__builtin_assume_aligned(to, 4));
        from += PQB_SHA256_BLOCK;
        to += PQB_SHA256_BLOCK;
        __asm__("" : "+r"(to)); /* so that the result comes from this very pointer */
    }
    pqb_copy(to, from, rest);
    finish_block();
    end(state.hash);
    state.length = size - rest;
    pqb_sha256_update(&state, to, rest);
    pqb_sha256_final(&state, digest);
    return to + rest;
}

void pqb_esp_sha_forget(void) {
    uint32_t hash[8] = {0};
    const uint8_t block[PQB_SHA256_BLOCK] = {0};
    pqb_sha256_blocks(hash, block, 1);
}
