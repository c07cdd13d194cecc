/* SHA-512's compression function (FIPS 180-4, sections 4.1.3 and 6.4.2). */
#include "lib/crypto/sha2.h"

static uint64_t rotate(uint64_t x, unsigned right) {
    return x >> right | x << (64 - right);
}

static void compress(uint64_t hash[8], const uint8_t block[128]) {
    uint64_t w[80];
    for (size_t t = 0; t < 16; t++) {
        w[t] = (uint64_t)pqb_load_be32(block + 8 * t) << 32 | pqb_load_be32(block + 8 * t + 4);
    }
    for (size_t t = 16; t < 80; t++) {
        w[t] = (rotate(w[t - 2], 19) ^ rotate(w[t - 2], 61) ^ w[t - 2] >> 6) + w[t - 7] +
               (rotate(w[t - 15], 1) ^ rotate(w[t - 15], 8) ^ w[t - 15] >> 7) + w[t - 16];
    }
    uint64_t a = hash[0], b = hash[1], c = hash[2], d = hash[3];
    uint64_t e = hash[4], f = hash[5], g = hash[6], h = hash[7];
    for (size_t t = 0; t < 80; t++) {
        const uint64_t t1 = h + (rotate(e, 14) ^ rotate(e, 18) ^ rotate(e, 41)) +
                            ((e & f) ^ (~e & g)) + pqb_sha2_round_constants[t] + w[t];
        const uint64_t t2 =
            (rotate(a, 28) ^ rotate(a, 34) ^ rotate(a, 39)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + t1;
        d = c, c = b, b = a, a = t1 + t2;
    }
    hash[0] += a, hash[1] += b, hash[2] += c, hash[3] += d;
    hash[4] += e, hash[5] += f, hash[6] += g, hash[7] += h;
}

void pqb_sha512_blocks(void *hash, const uint8_t *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        compress(hash, blocks + 128 * i);
    }
}
