/* ML-KEM's arithmetic at the bounds that it states, against the definitions of FIPS 203. This is
 * plain C, and runs on both cores. */
#include <stdio.h>
#include <stdlib.h>

#include "lib/crypto/mlkem_poly.h"

enum {
    N = PQB_MLKEM_N,
    Q = PQB_MLKEM_Q,
    PATTERNS = 24,
};

#define EXPECT(condition) ((condition) ? (void)0 : fail(__func__, #condition))

static _Noreturn void fail(const char *test, const char *condition) {
    printf("%s: expected %s\n", test, condition);
    exit(1);
}

/* 0 or `most`: all of one, then by each bit of the index and by its complement, then scattered. */
static uint32_t extreme(unsigned pattern, size_t index, uint32_t most) {
    const uint32_t bits = pattern < 18 ? (uint32_t)index >> pattern / 2
                                       : (uint32_t)(index * index + pattern) * 2654435761U >> 31;
    return (bits + pattern) % 2 * most;
}

/* 17^(2 BitRev7(i) + 1). */
static uint32_t gamma_of(size_t i) {
    size_t exponent = 1;
    for (unsigned bit = 0; bit < 7; bit++) {
        exponent += (i >> bit & 1) << (7 - bit);
    }
    uint32_t power = 1;
    while (exponent-- > 0) {
        power = power * 17 % Q;
    }
    return power;
}

/* Equation 4.12: the remainders of f by each X^2 - gamma. */
static void transform(uint32_t out[N], const uint32_t f[N]) {
    for (size_t i = 0; i < N; i++) {
        const uint32_t gamma = gamma_of(i / 2);
        out[i] = 0;
        for (size_t j = N; j > 0; j -= 2) {
            out[i] = (out[i] * gamma + f[j - 2 + i % 2] % Q) % Q;
        }
    }
}

static void the_ntt_takes_its_largest_inputs(unsigned pattern) {
    pqb_mlkem_poly poly;
    uint32_t in[N];
    uint32_t expected[N];
    for (size_t i = 0; i < N; i++) {
        in[i] = extreme(pattern, i, 2 * Q - 1);
        poly.at[i] = (uint16_t)in[i];
    }
    transform(expected, in);
    pqb_mlkem_ntt(&poly);
    for (size_t i = 0; i < N; i++) {
        EXPECT(poly.at[i] < 9 * Q && poly.at[i] % Q == expected[i]);
    }
}

static void the_inverse_ntt_takes_any_input(unsigned pattern, uint32_t most) {
    pqb_mlkem_sum sum;
    uint32_t back[N];
    for (size_t i = 0; i < N; i++) {
        sum.at[i] = extreme(pattern, i, most);
    }
    pqb_mlkem_inverse_ntt(&sum);
    transform(back, sum.at);
    for (size_t i = 0; i < N; i++) {
        EXPECT(sum.at[i] < Q && back[i] == extreme(pattern, i, most) % Q);
    }
}

/* The first reduction leaves most for the largest input whose quotient it underestimates. */
static uint32_t least_reduced(void) {
    uint32_t worst = 0;
    uint32_t most_left = 0;
    for (uint32_t x = UINT32_MAX; x > UINT32_MAX - 2 * Q; x--) {
        const uint32_t left = x - Q * (uint32_t)((uint64_t)x * (UINT32_MAX / Q) >> 32);
        worst = left > most_left ? x : worst;
        most_left = left > most_left ? left : most_left;
    }
    EXPECT(most_left > Q);
    return worst;
}

static void a_sum_holds_21_of_the_largest_products(unsigned pattern) {
    pqb_mlkem_poly a;
    pqb_mlkem_poly b;
    pqb_mlkem_sum sum = {{0}};
    for (size_t i = 0; i < N; i++) {
        a.at[i] = Q - 1;
        b.at[i] = (uint16_t)extreme(pattern, i, 9 * Q - 1);
    }
    for (unsigned i = 0; i < 21; i++) {
        pqb_mlkem_multiply_add(&sum, &a, &b);
    }
    for (size_t i = 0; i < N; i++) {
        const uint32_t low = b.at[i - i % 2];
        const uint32_t high = b.at[i - i % 2 + 1] * (i % 2 == 0 ? gamma_of(i / 2) : 1);
        EXPECT(sum.at[i] % Q == (low + high) % Q * (Q - 1) * 21 % Q);
    }
}

static uint32_t bits_at(const uint8_t *bytes, size_t start, unsigned count) {
    uint32_t value = 0;
    for (unsigned i = 0; i < count; i++) {
        value |= ((uint32_t)bytes[(start + i) / 8] >> (start + i) % 8 & 1) << i;
    }
    return value;
}

/* Equation 4.7, for every a + b. */
static void compression_rounds_every_value(unsigned bits) {
    for (uint32_t first = 0; first <= 3 * Q - 2; first += N) {
        pqb_mlkem_sum a;
        pqb_mlkem_poly b;
        uint8_t out[N / 8 * 10 + 1] = {0};
        for (uint32_t i = 0; i < N; i++) {
            const uint32_t value = (first + i) % (3 * Q - 1);
            a.at[i] = value < Q ? value : Q - 1;
            b.at[i] = (uint16_t)(value - a.at[i]);
        }
        out[N / 8 * bits] = 0xA5;
        pqb_mlkem_compress(out, &a, &b, bits);
        EXPECT(out[N / 8 * bits] == 0xA5);
        for (size_t i = 0; i < N; i++) {
            const uint32_t x = (a.at[i] + b.at[i]) % Q;
            EXPECT(bits_at(out, i * bits, bits) ==
                   ((x << (bits + 1)) + Q) / (2 * Q) % (1U << bits));
        }
    }
}

/* Algorithm 8, for every value of a byte at every place in a word. */
static void noise_is_the_difference_of_bit_counts(void) {
    for (unsigned first = 0; first < 256; first++) {
        uint32_t words[N / 8];
        uint8_t *bytes = (uint8_t *)words;
        for (size_t i = 0; i < sizeof words; i++) {
            bytes[i] = (uint8_t)(first + i / 4);
        }
        pqb_mlkem_poly poly;
        pqb_mlkem_sample_noise(&poly, words);
        for (size_t i = 0; i < N; i++) {
            const uint32_t x = bits_at(bytes, 4 * i, 1) + bits_at(bytes, 4 * i + 1, 1);
            const uint32_t y = bits_at(bytes, 4 * i + 2, 1) + bits_at(bytes, 4 * i + 3, 1);
            EXPECT(poly.at[i] == Q + x - y);
        }
    }
}

int main(void) {
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
        the_ntt_takes_its_largest_inputs(pattern);
        the_inverse_ntt_takes_any_input(pattern, UINT32_MAX);
        the_inverse_ntt_takes_any_input(pattern, least_reduced());
        a_sum_holds_21_of_the_largest_products(pattern);
    }
    for (unsigned bits = 1; bits <= 10; bits++) {
        compression_rounds_every_value(bits);
    }
    noise_is_the_difference_of_bit_counts();
    return 0;
}
