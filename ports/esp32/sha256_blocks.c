/* SHA-256's compression function on the chip's engine, in place of the library's kernel. Each call
 * loads and saves the whole state, so hashes may be interleaved and forked. */
#include "crypto/sha2.h"
#include "crypto/sha256.h"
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

static uint32_t reversed(uint32_t word) {
    return pqb_load_be32((const uint8_t *)&word);
}

static void compress(const uint8_t *block) {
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
    while (ESP_REGISTER(pqb_esp_sha, BUSY) != 0) {
    }
}

void pqb_sha256_blocks(void *hash, const uint8_t *blocks, size_t count) {
    uint32_t *words = hash;
    volatile uint32_t *state = &ESP_REGISTER(pqb_esp_sha, STATE);
    ESP_REGISTER(pqb_esp_sha, MODE) = MODE_SHA256;
    for (size_t i = 0; i < 8; i++) {
        state[i] = reversed(words[i]);
    }
    for (size_t i = 0; i < count; i++) {
        compress(blocks + PQB_SHA256_BLOCK * i);
    }
    for (size_t i = 0; i < 8; i++) {
        words[i] = reversed(state[i]);
    }
}

void pqb_esp_sha_forget(void) {
    uint32_t hash[8] = {0};
    const uint8_t block[PQB_SHA256_BLOCK] = {0};
    pqb_sha256_blocks(hash, block, 1);
}
