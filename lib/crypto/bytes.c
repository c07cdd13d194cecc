#include "lib/crypto/bytes.h"

void pqb_copy(void *to, const void *from, size_t size) {
    uint8_t *out = to;
    const uint8_t *in = from;
    if ((((uintptr_t)out | (uintptr_t)in) & 3) == 0) {
        for (; size >= 16; size -= 16, out += 16, in += 16) {
            ((pqb_word *)out)[0] = ((const pqb_word *)in)[0];
            ((pqb_word *)out)[1] = ((const pqb_word *)in)[1];
            ((pqb_word *)out)[2] = ((const pqb_word *)in)[2];
            ((pqb_word *)out)[3] = ((const pqb_word *)in)[3];
        }
    }
    for (size_t i = 0; i < size; i++) {
        out[i] = in[i];
    }
}

void pqb_fill(void *to, uint8_t value, size_t size) {
    uint8_t *out = to;
    if (((uintptr_t)out & 3) == 0) {
        const uint32_t word = value * 0x01010101U;
        for (; size >= 4; size -= 4, out += 4) {
            *(pqb_word *)out = word;
        }
    }
    for (size_t i = 0; i < size; i++) {
        out[i] = value;
    }
}

void pqb_wipe(void *secret, size_t size) {
    pqb_fill(secret, 0, size);
    __asm__ volatile("" : : "r"(secret) : "memory");
}

bool pqb_all(const void *bytes, uint8_t value, size_t size) {
    const uint8_t *in = bytes;
    for (size_t i = 0; i < size; i++) {
        if (in[i] != value) {
            return false;
        }
    }
    return true;
}

pqb_verdict pqb_equal(const void *a, const void *b, size_t size) {
    const uint8_t *left = a;
    const uint8_t *right = b;
    uint32_t difference = 0;
    for (size_t i = 0; i < size; i++) {
        difference |= (uint32_t)(left[i] ^ right[i]);
    }
    /* difference is below 256, so subtracting 1 sets the top bit only if it is 0. */
    return (pqb_verdict)((0U - ((difference - 1U) >> 31)) & (uint32_t)PQB_VALID);
}
