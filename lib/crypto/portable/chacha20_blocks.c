#include "lib/crypto/chacha20_blocks.h"

#include "lib/crypto/bytes.h"

enum {
    WORDS = PQB_CHACHA20_WORDS
};

static inline uint32_t rotate(uint32_t word, unsigned count) {
    return word << count | word >> (32 - count);
}

/* RFC 8439, section 2.1. Inlined, so that the state stays in registers. */
__attribute__((always_inline)) static inline void quarter_round(uint32_t x[WORDS], size_t a,
                                                                size_t b, size_t c, size_t d) {
    x[a] += x[b];
    x[d] = rotate(x[d] ^ x[a], 16);
    x[c] += x[d];
    x[b] = rotate(x[b] ^ x[c], 12);
    x[a] += x[b];
    x[d] = rotate(x[d] ^ x[a], 8);
    x[c] += x[d];
    x[b] = rotate(x[b] ^ x[c], 7);
}

/* Section 2.3. Not inlined, so that the caller's variables do not crowd the registers. */
__attribute__((noinline)) static void xor_block(pqb_word *text, const uint32_t state[WORDS]) {
    uint32_t x[WORDS];
#pragma GCC unroll 16
    for (size_t i = 0; i < WORDS; i++) {
        x[i] = state[i];
    }
    for (unsigned rounds = 20; rounds > 0; rounds -= 2) {
        quarter_round(x, 0, 4, 8, 12);
        quarter_round(x, 1, 5, 9, 13);
        quarter_round(x, 2, 6, 10, 14);
        quarter_round(x, 3, 7, 11, 15);
        quarter_round(x, 0, 5, 10, 15);
        quarter_round(x, 1, 6, 11, 12);
        quarter_round(x, 2, 7, 8, 13);
        quarter_round(x, 3, 4, 9, 14);
    }
    /* Reads the state again, where the compiler would keep a copy of the key on the stack. */
    __asm__("" : "+r"(state));
#pragma GCC unroll 16
    for (size_t i = 0; i < WORDS; i++) {
        text[i] ^= x[i] + state[i];
    }
}

void pqb_chacha20_blocks(uint32_t state[PQB_CHACHA20_WORDS], uint8_t *blocks, size_t count) {
    for (; count > 0; count--, blocks += PQB_CHACHA20_BLOCK) {
        xor_block((pqb_word *)blocks, state);
        state[PQB_CHACHA20_COUNTER_AT]++;
    }
}
