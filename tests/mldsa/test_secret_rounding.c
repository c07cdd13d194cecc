/* Signing's bounds and hints against the text of FIPS 204, at edges that signatures seldom reach.
 */
#include <string.h>

#include "lib/crypto/mldsa_secret.h"
#include "tests/mldsa/expect.h"

enum {
    BETA = PQB_MLDSA44_BETA,
    GAMMA1 = PQB_MLDSA44_GAMMA1,
    GAMMA2 = PQB_MLDSA44_GAMMA2,
    INVERSE_OF_2_24 = 4186116,
};

static pqb_mldsa_poly y, w, product;

/* A scaled coefficient for this value, as large as is allowed: its sign is that of `side`. */
static int32_t scaled(int32_t value, int32_t side) {
    return residue((int64_t)value * INVERSE_OF_2_24) + (side < 0 ? -192 * Q : 191 * Q);
}

/* Algorithm 36. Returns the high bits. */
static int32_t decompose(int32_t r, int32_t *low) {
    r = residue(r);
    *low = r % (2 * GAMMA2) > GAMMA2 ? r % (2 * GAMMA2) - 2 * GAMMA2 : r % (2 * GAMMA2);
    if (r - *low == Q - 1) {
        --*low;
        return 0;
    }
    return (r - *low) / (2 * GAMMA2);
}

static void clear(void) {
    memset(&y, 0, sizeof y);
    memset(&w, 0, sizeof w);
    memset(&product, 0, sizeof product);
}

/* Whether a response with this one coefficient is rejected. Each call uses another position. */
static bool is_rejected(int32_t z, int32_t r, int32_t cs1, int32_t cs2) {
    static uint8_t i;
    i += 7;
    clear();
    y.at[i] = z - cs1;
    w.at[i] = scaled(r + cs2, cs1);
    product.at[i] = scaled(cs1 + 256 * cs2, cs2);
    const uint32_t rejected = pqb_mldsa44_respond(&y, &w, &product);
    EXPECT(rejected <= 1 && y.at[i] == z && residue(w.at[i]) == residue(r));
    EXPECT(abs(w.at[i]) < Q / 10 * 7);
    return rejected;
}

static void test_responses_are_rejected_from_exactly_their_bounds(int32_t cs1, int32_t cs2) {
    for (int32_t sign = -1; sign <= 1; sign += 2) {
        EXPECT(!is_rejected(sign * (GAMMA1 - BETA - 1), 0, cs1, cs2));
        EXPECT(is_rejected(sign * (GAMMA1 - BETA), 0, cs1, cs2));
        for (int32_t middle = 0; middle < Q - 1; middle += 2 * GAMMA2) {
            EXPECT(!is_rejected(0, middle + sign * (GAMMA2 - BETA - 1), cs1, cs2));
            EXPECT(is_rejected(0, middle + sign * (GAMMA2 - BETA), cs1, cs2));
            EXPECT(is_rejected(0, middle + sign * GAMMA2, cs1, cs2));
        }
    }
}

static void test_ct0_is_rejected_from_exactly_gamma2(void) {
    for (int32_t sign = -1; sign <= 1; sign += 2) {
        clear();
        product.at[0] = scaled(sign * (GAMMA2 - 1), sign);
        EXPECT(pqb_mldsa44_make_hints(&w, &product) == 0);
        product.at[N - 1] = scaled(sign * GAMMA2, sign);
        EXPECT(pqb_mldsa44_make_hints(&w, &product) > PQB_MLDSA44_OMEGA);
    }
}

/* For N values of w - c s2, from `first` on. */
static void check_hints(int32_t first, int32_t ct0) {
    const int32_t coefficient = scaled(ct0, first);
    for (int32_t i = 0; i < N; i++) {
        w.at[i] = first + i;
        product.at[i] = coefficient;
    }
    uint32_t sum = pqb_mldsa44_make_hints(&w, &product);
    for (int32_t i = 0, low; i < N; i++) {
        EXPECT(w.at[i] == (decompose(first + i, &low) != decompose(first + i + ct0, &low)));
        sum -= (uint32_t)w.at[i];
    }
    EXPECT(sum == 0);
}

static void test_hints_mark_each_crossing(void) {
    for (int32_t edge = -61 * GAMMA2; edge <= 61 * GAMMA2; edge += GAMMA2) {
        check_hints(edge - N / 2, 1);
        check_hints(edge - N / 2, -1);
        check_hints(edge - N / 2, GAMMA2 - 1);
        check_hints(edge - N / 2, 1 - GAMMA2);
    }
}

static void test_t_wraps_around_q(void) {
    for (int32_t i = 0; i < N; i++) {
        product.at[i] = scaled(i / 10 - 12, i % 2 - 1);
        w.at[i] = i % 5 - 2;
    }
    pqb_mldsa44_add_error(&product, &w);
    for (int32_t i = 0; i < N; i++) {
        EXPECT(product.at[i] == residue(i / 10 - 12 + i % 5 - 2));
    }
}

int main(int argc, char **argv) {
    EXPECT(residue((int64_t)INVERSE_OF_2_24 << 24) == 1);
    if (argc > 1 && strcmp(argv[1], "--every-residue") == 0) {
        for (int32_t first = -Q / 2; first <= Q / 2; first += N) {
            check_hints(first, 1);
        }
        return 0;
    }
    for (int32_t cs1 = -BETA; cs1 <= BETA; cs1 += BETA) {
        for (int32_t cs2 = -BETA; cs2 <= BETA; cs2 += BETA) {
            test_responses_are_rejected_from_exactly_their_bounds(cs1, cs2);
        }
    }
    test_ct0_is_rejected_from_exactly_gamma2();
    test_hints_mark_each_crossing();
    test_t_wraps_around_q();
    return 0;
}
