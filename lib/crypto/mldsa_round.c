/* Decompose cuts the residues into m = (q - 1) / (2 gamma2) intervals, and the high bits of w are
 * w m / q rounded to the nearest integer, modulo m. So it is enough to know the fractional part of
 * w / q, which takes no reduction modulo q.
 *
 * That fraction is counted in steps of 2^-32, of which a residue is 512. No residue lies within
 * 512 / 2m > 5 steps of the edge of an interval, and the count is less than 3 steps out. */
#include "lib/crypto/mldsa_round.h"

/* 2^24 2^64 / q, rounded to the nearest integer, modulo 2^64. */
#define SCALE UINT64_C(0x00801C060148460F)

/* The high word is the interval of w. The low word is its place there, with the middle at 2^31. */
static uint64_t locate(int32_t coefficient, uint32_t intervals) {
    const int32_t low = (int32_t)(uint32_t)SCALE;
    const uint32_t high = (uint32_t)((SCALE - (uint64_t)low) >> 32);
    const uint32_t fraction =
        (uint32_t)coefficient * high + (uint32_t)pqb_mldsa_high_product(coefficient, low);
    return (uint64_t)(fraction + (1U << 31) / intervals) * intervals;
}

int32_t pqb_mldsa_use_hint(const pqb_mldsa_params *params, int32_t coefficient) {
    /* A residue with low bits of 0 is at or below the middle, and the next is 512 / m > 11 steps
     * or more above it. */
    const uint32_t intervals = params->w1_values;
    const bool upward = (uint32_t)locate(coefficient, intervals) > (1U << 31) + 4 * intervals;

    /* From anywhere in one half of an interval, 3 gamma2 / 2 reaches well into its neighbour. */
    const int32_t distance = 3 * (PQB_MLDSA_Q - 1) / 4 / params->w1_values;
    const int32_t scaled = pqb_mldsa_multiply(distance, 1 << 8);
    return upward ? coefficient + scaled : coefficient - scaled;
}

void pqb_mldsa_pack_high_bits(const pqb_mldsa_params *params, uint8_t out[PQB_MLDSA_MAX_W1_SIZE],
                              const pqb_mldsa_poly *w) {
    const uint32_t intervals = params->w1_values;
    const uint32_t bits = params->w1_bits;
    for (const int32_t *in = w->at; in != w->at + PQB_MLDSA_N; in += 4, out += bits / 2) {
        uint32_t four = 0;
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++) {
            four |= (uint32_t)(locate(in[i], intervals) >> 32) << i * bits;
        }
        out[0] = (uint8_t)four;
        out[1] = (uint8_t)(four >> 8);
        out[2] = (uint8_t)(four >> 16);
    }
}
