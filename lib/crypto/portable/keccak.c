#include "lib/crypto/keccak.h"

enum {
    LANES = 25
};

static uint64_t rotate(uint64_t lane, unsigned count) {
    return lane << (count & 63) | lane >> (-count & 63);
}

static void theta(uint64_t a[LANES]) {
    uint64_t parity[5];
    for (unsigned x = 0; x < 5; x++) {
        parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    }
    for (unsigned x = 0; x < 5; x++) {
        const uint64_t effect = parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);
        for (unsigned i = x; i < LANES; i += 5) {
            a[i] ^= effect;
        }
    }
}

/* Algorithm 2 visits the lanes in the order in which algorithm 3 moves them. */
static void rho_and_pi(uint64_t a[LANES]) {
    unsigned x = 1;
    unsigned y = 0;
    uint64_t moving = a[1];
#pragma GCC unroll 24
    for (unsigned t = 0; t < LANES - 1; t++) {
        const unsigned next_y = (2 * x + 3 * y) % 5;
        x = y;
        y = next_y;
        const uint64_t displaced = a[x + 5 * y];
        a[x + 5 * y] = rotate(moving, (t + 1) * (t + 2) / 2);
        moving = displaced;
    }
}

static void chi(uint64_t a[LANES]) {
    for (uint64_t *plane = a; plane < a + LANES; plane += 5) {
        const uint64_t b[7] = {plane[0], plane[1], plane[2], plane[3],
                               plane[4], plane[0], plane[1]};
        for (unsigned x = 0; x < 5; x++) {
            plane[x] = b[x] ^ (~b[x + 1] & b[x + 2]);
        }
    }
}

void pqb_keccak(uint32_t lanes[50]) {
    uint64_t a[LANES];
    for (unsigned i = 0; i < LANES; i++) {
        a[i] = lanes[2 * i] | (uint64_t)lanes[2 * i + 1] << 32;
    }
    for (unsigned round = 0; round < PQB_KECCAK_ROUNDS; round++) {
        theta(a);
        rho_and_pi(a);
        chi(a);
        a[0] ^= pqb_keccak_round_constants[round];
    }
    for (unsigned i = 0; i < LANES; i++) {
        lanes[2 * i] = (uint32_t)a[i];
        lanes[2 * i + 1] = (uint32_t)(a[i] >> 32);
    }
}
