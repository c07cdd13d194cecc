#include "lib/crypto/poly1305_blocks.h"

#include "lib/crypto/bytes.h"

void pqb_poly1305_blocks(pqb_poly1305_state *state, const uint8_t *blocks, size_t count,
                         uint32_t top) {
    /* Clamping leaves each r below 2^28, and r1 to r3 multiples of 4. For those, r * 2^128 is
     * s = 5r/4 modulo p, which folds the upper columns of the product onto the lower. */
    const uint64_t r0 = state->r[0], r1 = state->r[1], r2 = state->r[2], r3 = state->r[3];
    const uint64_t s1 = r1 + (r1 >> 2), s2 = r2 + (r2 >> 2), s3 = r3 + (r3 >> 2);
    uint32_t *h = state->h;
    for (; count > 0; count--, blocks += 16) {
        /* With h[4] <= 4, each column is below 5 * 2^60, and d4 is at most 2^31. */
        uint64_t d0 = h[0] * r0 + h[1] * s3 + h[2] * s2 + h[3] * s1;
        uint64_t d1 = h[0] * r1 + h[1] * r0 + h[2] * s3 + h[3] * s2 + h[4] * s1;
        uint64_t d2 = h[0] * r2 + h[1] * r1 + h[2] * r0 + h[3] * s3 + h[4] * s2;
        uint64_t d3 = h[0] * r3 + h[1] * r2 + h[2] * r1 + h[3] * r0 + h[4] * s3;
        d3 += pqb_load_le32(blocks + 12);
        const uint64_t d4 = h[4] * r0 + (d3 >> 32) + top;

        /* Reducing the top column first leaves a single carry chain, whose last carry is 0 or 1. */
        d0 += pqb_load_le32(blocks) + (d4 >> 2) * 5;
        d1 += pqb_load_le32(blocks + 4) + (d0 >> 32);
        d2 += pqb_load_le32(blocks + 8) + (d1 >> 32);
        d3 = (uint32_t)d3 + (d2 >> 32);
        h[0] = (uint32_t)d0;
        h[1] = (uint32_t)d1;
        h[2] = (uint32_t)d2;
        h[3] = (uint32_t)d3;
        h[4] = (uint32_t)((d4 & 3) + (d3 >> 32));
    }
}
