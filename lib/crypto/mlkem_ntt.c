/* ML-KEM's number-theoretic transform (FIPS 203, section 4.3). */
#include "lib/crypto/mlkem_poly.h"

enum {
    N = PQB_MLKEM_N,
    Q = PQB_MLKEM_Q,
    INVERSE_OF_128 = 3303,
};

/* z / q as a fraction of 32 bits, rounded up, for z from 1 to q - 1. */
#define FACTOR(z) ((uint32_t)(((uint64_t)(z) << 32) / Q + 1))

/* Entry i is for 17^BitRev7(i) mod q. */
static const uint32_t zetas[N / 2] = {
    FACTOR(1),    FACTOR(1729), FACTOR(2580), FACTOR(3289), FACTOR(2642), FACTOR(630),
    FACTOR(1897), FACTOR(848),  FACTOR(1062), FACTOR(1919), FACTOR(193),  FACTOR(797),
    FACTOR(2786), FACTOR(3260), FACTOR(569),  FACTOR(1746), FACTOR(296),  FACTOR(2447),
    FACTOR(1339), FACTOR(1476), FACTOR(3046), FACTOR(56),   FACTOR(2240), FACTOR(1333),
    FACTOR(1426), FACTOR(2094), FACTOR(535),  FACTOR(2882), FACTOR(2393), FACTOR(2879),
    FACTOR(1974), FACTOR(821),  FACTOR(289),  FACTOR(331),  FACTOR(3253), FACTOR(1756),
    FACTOR(1197), FACTOR(2304), FACTOR(2277), FACTOR(2055), FACTOR(650),  FACTOR(1977),
    FACTOR(2513), FACTOR(632),  FACTOR(2865), FACTOR(33),   FACTOR(1320), FACTOR(1915),
    FACTOR(2319), FACTOR(1435), FACTOR(807),  FACTOR(452),  FACTOR(1438), FACTOR(2868),
    FACTOR(1534), FACTOR(2402), FACTOR(2647), FACTOR(2617), FACTOR(1481), FACTOR(648),
    FACTOR(2474), FACTOR(3110), FACTOR(1227), FACTOR(910),  FACTOR(17),   FACTOR(2761),
    FACTOR(583),  FACTOR(2649), FACTOR(1637), FACTOR(723),  FACTOR(2288), FACTOR(1100),
    FACTOR(1409), FACTOR(2662), FACTOR(3281), FACTOR(233),  FACTOR(756),  FACTOR(2156),
    FACTOR(3015), FACTOR(3050), FACTOR(1703), FACTOR(1651), FACTOR(2789), FACTOR(1789),
    FACTOR(1847), FACTOR(952),  FACTOR(1461), FACTOR(2687), FACTOR(939),  FACTOR(2308),
    FACTOR(2437), FACTOR(2388), FACTOR(733),  FACTOR(2337), FACTOR(268),  FACTOR(641),
    FACTOR(1584), FACTOR(2298), FACTOR(2037), FACTOR(3220), FACTOR(375),  FACTOR(2549),
    FACTOR(2090), FACTOR(1645), FACTOR(1063), FACTOR(319),  FACTOR(2773), FACTOR(757),
    FACTOR(2099), FACTOR(561),  FACTOR(2466), FACTOR(2594), FACTOR(2804), FACTOR(1092),
    FACTOR(403),  FACTOR(1026), FACTOR(1143), FACTOR(2150), FACTOR(2775), FACTOR(886),
    FACTOR(1722), FACTOR(1212), FACTOR(1874), FACTOR(1029), FACTOR(2110), FACTOR(2935),
    FACTOR(885),  FACTOR(2154)};

static inline uint32_t high_product(uint32_t a, uint32_t b) {
    return (uint32_t)((uint64_t)a * b >> 32);
}

/* x z mod q, below q, for x below 387 q. The low product is the fractional part of x z / q, too
 * large by less than x / 2^32, which is less than 1 / q. */
static inline uint32_t times(uint32_t x, uint32_t factor) {
    return high_product(x * factor, Q);
}

void pqb_mlkem_ntt(pqb_mlkem_poly *poly) {
    /* Each of the 7 layers adds at most q. */
    const uint32_t *zeta = zetas + 1;
    for (size_t length = N / 2; length >= 2; length /= 2) {
        for (uint16_t *low = poly->at; low != poly->at + N; low += length) {
            const uint32_t factor = *zeta++;
            uint16_t *const middle = low + length;
            uint16_t *high = middle;
            do {
                const uint32_t a = *low;
                const uint32_t b = times(*high, factor);
                *low = (uint16_t)(a + b);
                *high++ = (uint16_t)(a + Q - b);
            } while (++low != middle);
        }
    }
}

/* BaseCaseMultiply (algorithm 12). */
__attribute__((always_inline)) static inline void
multiply_add_pair(uint32_t sum[2], const uint16_t a[2], const uint16_t b[2], uint32_t gamma) {
    sum[0] += (uint32_t)a[0] * b[0] + a[1] * times(b[1], gamma);
    sum[1] += (uint32_t)a[0] * b[1] + (uint32_t)a[1] * b[0];
}

void pqb_mlkem_multiply_add(pqb_mlkem_sum *sum, const pqb_mlkem_poly *a, const pqb_mlkem_poly *b) {
    /* The gammas are the last layer's zetas, each followed by its negative, and FACTOR(q - z) is
     * 1 - FACTOR(z). */
    const uint32_t *zeta = zetas + N / 4;
    for (size_t i = 0; i < N; i += 4) {
        const uint32_t gamma = *zeta++;
        multiply_add_pair(sum->at + i, a->at + i, b->at + i, gamma);
        multiply_add_pair(sum->at + i + 2, a->at + i + 2, b->at + i + 2, 1 - gamma);
    }
}

void pqb_mlkem_inverse_ntt(pqb_mlkem_sum *sum) {
    /* The estimate of the quotient is at most 1 too small, which leaves less than 2q. */
    for (uint32_t *x = sum->at; x != sum->at + N; x++) {
        *x -= Q * high_product(*x, FACTOR(1) - 1);
    }
    /* A layer's inputs are below length * q, so `times` is given less than 256 q. */
    const uint32_t *zeta = zetas + N / 2;
    for (size_t length = 2; length <= N / 2; length *= 2) {
        const uint32_t bound = (uint32_t)length * Q;
        for (uint32_t *low = sum->at; low != sum->at + N; low += length) {
            const uint32_t factor = *--zeta;
            uint32_t *const middle = low + length;
            uint32_t *high = middle;
            do {
                const uint32_t a = *low;
                const uint32_t b = *high;
                *low = a + b;
                *high++ = times(b + bound - a, factor);
            } while (++low != middle);
        }
    }
    for (uint32_t *x = sum->at; x != sum->at + N; x++) {
        *x = times(*x, FACTOR(INVERSE_OF_128));
    }
}
