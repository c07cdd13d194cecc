/* HighBits and UseHint against their definitions in FIPS 204: every representative of the residues
 * near an edge or, with --every-residue, one representative of each residue. */
#include <string.h>

#include "lib/crypto/mldsa_round.h"
#include "tests/mldsa/expect.h"

enum {
    LIMIT = 192 * Q
};

/* Coefficients that wait to be packed, and the high bits that they should have. */
typedef struct {
    const pqb_mldsa_params *params;
    int32_t gamma2;
    pqb_mldsa_poly coefficients;
    int32_t expected[N];
    uint32_t count;
} batch;

/* Algorithms 36 and 40. */
static int32_t standard_use_hint(int32_t gamma2, bool hint, int32_t r) {
    const int32_t m = (Q - 1) / (2 * gamma2);
    int32_t r0 = r % (2 * gamma2);
    r0 -= r0 > gamma2 ? 2 * gamma2 : 0;
    int32_t r1 = (r - r0) / (2 * gamma2);
    if (r - r0 == Q - 1) {
        r1 = 0;
        r0--;
    }
    return hint ? (r1 + (r0 > 0 ? 1 : m - 1)) % m : r1;
}

static void check_batch(batch *pending) {
    const uint32_t bits = pending->params->w1_bits;
    uint8_t packed[PQB_MLDSA_MAX_W1_SIZE];
    pqb_mldsa_pack_high_bits(pending->params, packed, &pending->coefficients);
    for (uint32_t i = 0; i < pending->count; i++) {
        const int32_t pair = packed[i * bits / 8] | packed[((i + 1) * bits - 1) / 8] << 8;
        EXPECT((pair >> i * bits % 8 & ((1 << bits) - 1)) == pending->expected[i]);
    }
    pending->count = 0;
}

static void add(batch *pending, int32_t coefficient, int32_t r) {
    const int32_t moved = pqb_mldsa_use_hint(pending->params, coefficient);
    EXPECT(abs(moved) <= LIMIT + Q);
    for (int hint = 0; hint <= 1; hint++) {
        pending->coefficients.at[pending->count] = hint ? moved : coefficient;
        pending->expected[pending->count++] = standard_use_hint(pending->gamma2, hint, r);
    }
    if (pending->count == N) {
        check_batch(pending);
    }
}

/* The least coefficient, not below -LIMIT, that stands for r. */
static int32_t first_representative(int32_t r) {
    for (int i = 0; i < 24; i++) {
        r = (r + (r & 1) * Q) / 2;
    }
    return r - LIMIT;
}

static void add_edges(batch *pending) {
    for (int32_t edge = 0; edge < Q; edge += pending->gamma2) {
        for (int32_t near = edge - 2; near <= edge + 2; near++) {
            const int32_t r = residue(near);
            for (int32_t value = first_representative(r); value <= LIMIT; value += Q) {
                add(pending, value, r);
            }
        }
    }
}

/* Half from each end of the range, where the fraction is least exact. */
static void add_every_residue(batch *pending) {
    for (int32_t i = 0; i < Q; i++) {
        const int32_t value = i % 2 == 0 ? i - LIMIT : i + LIMIT - Q;
        add(pending, value, residue(value * (INT64_C(1) << 24)));
    }
}

int main(int argc, char **argv) {
    const bool is_exhaustive = argc == 2 && strcmp(argv[1], "--every-residue") == 0;
    static batch batches[2] = {{.gamma2 = (Q - 1) / 88}, {.gamma2 = (Q - 1) / 32}};
    batches[0].params = pqb_mldsa_find_params(PQB_MLDSA_44);
    batches[1].params = pqb_mldsa_find_params(PQB_MLDSA_87);
    for (size_t i = 0; i < 2; i++) {
        (is_exhaustive ? add_every_residue : add_edges)(&batches[i]);
        check_batch(&batches[i]);
    }
    return 0;
}
