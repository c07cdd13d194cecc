/* SHA-256's compression function (FIPS 180-4, sections 4.1.2 and 6.2.2). */
#include "lib/crypto/sha2.h"

static uint32_t rotate(uint32_t x, unsigned right) {
    return x >> right | x << (32 - right);
}

static void compress(uint32_t hash[8], const uint8_t block[64]) {
    uint32_t w[64];
    for (size_t t = 0; t < 16; t++) {
        w[t] = pqb_load_be32(block + 4 * t);
    }
    for (size_t t = 16; t < 64; t++) {
        w[t] = (rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ w[t - 2] >> 10) + w[t - 7] +
               (rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 16];
    }
    uint32_t a = hash[0], b = hash[1], c = hash[2], d = hash[3];
    uint32_t e = hash[4], f = hash[5], g = hash[6], h = hash[7];
    for (size_t t = 0; t < 64; t++) {
        const uint32_t t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) +
                            ((e & f) ^ (~e & g)) + (uint32_t)(pqb_sha2_round_constants[t] >> 32) +
                            w[t];
        const uint32_t t2 =
            (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + t1;
        d = c, c = b, b = a, a = t1 + t2;
    }
    hash[0] += a, hash[1] += b, hash[2] += c, hash[3] += d;
    hash[4] += e, hash[5] += f, hash[6] += g, hash[7] += h;
    pqb_wipe(w, sizeof w); /* HMAC's key passes through here */
}

void pqb_sha256_blocks(void *hash, const uint8_t *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        compress(hash, blocks + 64 * i);
    }
}
