#include "lib/crypto/chacha20.h"

#include "lib/crypto/bytes.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the words are addressed as bytes");

enum {
    WORDS = PQB_CHACHA20_BLOCK / 4,
    KEY = 4, /* where each part of the state starts (section 2.3) */
    COUNTER = 12,
    NONCE = 13,
};

static inline uint32_t rotate(uint32_t word, unsigned count) {
    return word << count | word >> (32 - count);
}

/* Section 2.1. Inlined, so that the state stays in registers. */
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
__attribute__((noinline)) static void block(uint32_t stream[WORDS], const uint32_t state[WORDS]) {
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
        stream[i] = x[i] + state[i];
    }
}

static void xor_stream(uint8_t *text, const uint32_t stream[WORDS], size_t size) {
    if (size == PQB_CHACHA20_BLOCK && ((uintptr_t)text & 3) == 0) {
#pragma GCC unroll 16
        for (size_t i = 0; i < WORDS; i++) {
            ((pqb_word *)text)[i] ^= stream[i];
        }
        return;
    }
    for (size_t i = 0; i < size; i++) {
        text[i] ^= ((const uint8_t *)stream)[i];
    }
}

void pqb_chacha20(const uint8_t key[PQB_CHACHA20_KEY_SIZE],
                  const uint8_t nonce[PQB_CHACHA20_NONCE_SIZE], uint32_t counter, uint8_t *text,
                  size_t size) {
    uint32_t state[WORDS];
    uint32_t stream[WORDS];
    pqb_copy(state, "expand 32-byte k", 4 * KEY);
    pqb_copy(state + KEY, key, PQB_CHACHA20_KEY_SIZE);
    pqb_copy(state + NONCE, nonce, PQB_CHACHA20_NONCE_SIZE);
    for (state[COUNTER] = counter; size > 0; state[COUNTER]++) {
        const size_t part = size < sizeof stream ? size : sizeof stream;
        block(stream, state);
        xor_stream(text, stream, part);
        text += part;
        size -= part;
    }
    pqb_wipe(state, sizeof state);
    pqb_wipe(stream, sizeof stream);
}
