/* ML-KEM's conversions between bytes and polynomials (FIPS 203, section 4.2). */
#include "lib/crypto/mlkem_poly.h"

enum {
    N = PQB_MLKEM_N,
    Q = PQB_MLKEM_Q,
    RECIPROCAL = (1ULL << 40) / Q + 1,
};

/* Reads numbers of 12 bits from `size` bytes, a multiple of 3, and keeps those below q until the
 * polynomial is full. Takes and returns the count of its coefficients. */
static size_t take_below_q(pqb_mlkem_poly *out, size_t count, const uint8_t *in, size_t size) {
    uint16_t *next = out->at + count;
    const uint16_t *const full = out->at + N;
    for (const uint8_t *const end = in + size; in != end && next != full; in += 3) {
        const uint32_t first = in[0] | (in[1] & 0x0FU) << 8;
        const uint32_t second = (uint32_t)in[1] >> 4 | (uint32_t)in[2] << 4;
        if (first < Q) {
            *next++ = (uint16_t)first;
        }
        if (second < Q && next != full) {
            *next++ = (uint16_t)second;
        }
    }
    return (size_t)(next - out->at);
}

void pqb_mlkem_sample_uniform(pqb_mlkem_poly *out, pqb_shake_state *xof) {
    for (size_t count = 0; count < N;) {
        const uint8_t *block = (const uint8_t *)pqb_shake_squeeze_block(xof);
        count = take_below_q(out, count, block, PQB_SHAKE128_RATE);
    }
}

bool pqb_mlkem_decode(pqb_mlkem_poly *out, const uint8_t bytes[PQB_MLKEM_POLY_SIZE]) {
    return take_below_q(out, 0, bytes, PQB_MLKEM_POLY_SIZE) == N;
}

void pqb_mlkem_sample_noise(pqb_mlkem_poly *out, const uint32_t random[PQB_MLKEM_N / 8]) {
    for (uint16_t *next = out->at; next != out->at + N; random++) {
        /* Counts the bits of each pair; then each nibble becomes x - y + 2. */
        const uint32_t counts = (*random & 0x55555555U) + (*random >> 1 & 0x55555555U);
        uint32_t nibbles = (counts & 0x33333333U) + 0x22222222U - (counts >> 2 & 0x33333333U);
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++, nibbles >>= 4) {
            *next++ = (uint16_t)((nibbles & 0x0F) + Q - 2);
        }
    }
}

void pqb_mlkem_add_message(pqb_mlkem_poly *poly, const uint8_t message[PQB_MLKEM_N / 8]) {
    for (size_t i = 0; i < N; i++) {
        uint32_t bit = (uint32_t)message[i / 8] >> i % 8 & 1;
        __asm__("" : "+r"(bit)); /* a compiler that knew its two values might branch */
        poly->at[i] = (uint16_t)(poly->at[i] + bit * ((Q + 1) / 2));
    }
}

void pqb_mlkem_compress(uint8_t *out, const pqb_mlkem_sum *a, const pqb_mlkem_poly *b,
                        unsigned bits) {
    const uint32_t mask = (1U << bits) - 1;
    uint32_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t i = 0; i < N; i++) {
        /* The quotient by q is exact, since `scaled` is below 2^24 and so below 2^40 / q. The mask
         * removes the multiples of q. */
        const uint32_t scaled = ((a->at[i] + b->at[i]) << bits) + Q / 2;
        pending |= ((uint32_t)((uint64_t)scaled * RECIPROCAL >> 40) & mask) << pending_bits;
        for (pending_bits += bits; pending_bits >= 8; pending_bits -= 8, pending >>= 8) {
            *out++ = (uint8_t)pending;
        }
    }
}
