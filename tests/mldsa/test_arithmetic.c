/* The polynomial arithmetic at the limits that it states, against plain 64-bit arithmetic. */
#include <string.h>

#include "lib/crypto/mldsa_pack.h"
#include "lib/crypto/mldsa_table.h"
#include "tests/mldsa/expect.h"

enum {
    ROOT = 1753,
    TWO_TO_32 = (int32_t)((INT64_C(1) << 32) % Q),
    MAX_ENTRIES = PQB_MLDSA_MAX_COLUMNS + 1,
    SQUARE_WAVES = 18,
    PATTERNS = SQUARE_WAVES + 8,
};

static int32_t powers[2 * N];

static uint32_t random_word(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}

/* The patterns are square waves of each period and phase, constants among them, so that each layer
 * meets its largest sums and differences. Then come random extremes, and random values. */
static void fill(pqb_mldsa_poly *poly, uint32_t pattern, int32_t least, int32_t most) {
    for (uint32_t i = 0; i < N; i++) {
        const uint32_t choice = pattern < SQUARE_WAVES ? i >> pattern / 2 ^ pattern : random_word();
        poly->at[i] = choice & 1 ? least : most;
        if (pattern >= SQUARE_WAVES && pattern % 2 == 0) {
            poly->at[i] = least + (int32_t)(choice % (uint32_t)(most - least));
        }
    }
}

static uint32_t reverse_bits(uint32_t byte) {
    uint32_t reversed = 0;
    for (uint32_t bit = 0; bit < 8; bit++) {
        reversed |= (byte >> bit & 1) << (7 - bit);
    }
    return reversed;
}

/* Coefficient i of the NTT, by its definition in FIPS 204, section 2.5. */
static int32_t evaluate(const pqb_mldsa_poly *poly, uint32_t i) {
    const uint32_t exponent = 2 * reverse_bits(i) + 1;
    int64_t sum = 0;
    for (uint32_t j = 0; j < N; j++) {
        sum += (int64_t)poly->at[j] * powers[exponent * j % (2 * N)];
    }
    return residue(sum);
}

static void ntt_evaluates_the_polynomial(uint32_t pattern) {
    pqb_mldsa_poly in;
    fill(&in, pattern, -Q, Q);
    pqb_mldsa_poly out = in;
    pqb_mldsa_ntt(&out);
    for (uint32_t i = 0; i < N; i++) {
        EXPECT(abs(out.at[i]) < 10 * Q);
        EXPECT(residue(out.at[i]) == evaluate(&in, i));
    }
}

static void inverse_ntt_interpolates(uint32_t pattern) {
    pqb_mldsa_poly in;
    fill(&in, pattern, -3 * Q / 4, 3 * Q / 4);
    pqb_mldsa_poly out = in;
    pqb_mldsa_inverse_ntt(&out);
    for (uint32_t i = 0; i < N; i++) {
        EXPECT(abs(out.at[i]) <= 192 * Q);
        EXPECT(evaluate(&out, i) == residue((int64_t)N * in.at[i]));
    }
}

static void reduce_keeps_the_residue(uint32_t pattern) {
    pqb_mldsa_poly in;
    fill(&in, pattern, -16 * Q, 16 * Q);
    in.at[0] = (31 << 22) - 1; /* the last value before the quotient steps up */
    in.at[1] = -(31 << 22);
    pqb_mldsa_poly out = in;
    pqb_mldsa_reduce(&out);
    for (uint32_t i = 0; i < N; i++) {
        EXPECT(abs(out.at[i]) < Q / 100 * 52);
        EXPECT(residue(out.at[i]) == residue(in.at[i]));
    }
}

static void multiply_add_adds_a_montgomery_product(uint32_t pattern) {
    pqb_mldsa_poly a, b, before;
    fill(&a, pattern, -10 * Q, 10 * Q);
    fill(&b, PATTERNS - 1 - pattern, -10 * Q, 10 * Q);
    fill(&before, pattern, -15 * Q, 15 * Q);
    pqb_mldsa_poly sum = before;
    pqb_mldsa_multiply_add(&sum, &a, &b);
    for (uint32_t i = 0; i < N; i++) {
        const int32_t added = sum.at[i] - before.at[i];
        EXPECT(abs(added) < Q / 10 * 7);
        EXPECT(residue((int64_t)added * TWO_TO_32) == residue((int64_t)a.at[i] * b.at[i]));
    }
}

/* Every 24-bit value is allowed in a row, so this covers whatever a corrupt strip may hold. */
static void strips_give_the_inner_product(uint32_t row_pattern, uint32_t vector_pattern,
                                          uint32_t entries) {
    static pqb_mldsa_poly row[MAX_ENTRIES], vector[MAX_ENTRIES], out;
    for (uint32_t entry = 0; entry < entries; entry++) {
        fill(&row[entry], row_pattern, -(1 << 23), (1 << 23) - 1);
        fill(&vector[entry], vector_pattern, -10 * Q, 10 * Q);
    }
    uint32_t room[3 * PQB_MLDSA_STRIP_LENGTH * MAX_ENTRIES / 4];
    pqb_word *strip = room + (sizeof room - pqb_mldsa_strip_size(entries)) / 4;
    for (uint32_t first = 0; first < N; first += PQB_MLDSA_STRIP_LENGTH) {
        pqb_mldsa_pack_strip(strip, row, entries, first);
        pqb_mldsa_multiply_strip(&out, strip, vector, entries, first);
    }
    for (uint32_t i = 0; i < N; i++) {
        int64_t sum = 0;
        for (uint32_t entry = 0; entry < entries; entry++) {
            sum += (int64_t)row[entry].at[i] * vector[entry].at[i];
        }
        EXPECT(abs(out.at[i]) < Q / 100 * 66);
        EXPECT(residue((int64_t)out.at[i] * TWO_TO_32) == residue(sum));
    }
}

/* Whether z is accepted when it is 0 but for one coefficient. */
static bool z_is_accepted(const pqb_mldsa_params *params, uint32_t index, int32_t value) {
    uint32_t packed[20 * N / 32] = {0};
    const uint32_t gamma1 = 1U << (params->z_bits - 1);
    for (uint32_t i = 0; i < N; i++) {
        const uint64_t field = gamma1 - (uint32_t)(i == index ? value : 0);
        const uint32_t start = i * params->z_bits;
        packed[start / 32] |= (uint32_t)(field << start % 32);
        packed[(start + params->z_bits - 1) / 32] |= (uint32_t)(field << start % 32 >> 32);
    }
    pqb_mldsa_poly z;
    const bool accepted = pqb_mldsa_unpack_z(params, &z, (const uint8_t *)packed);
    EXPECT(!accepted || z.at[index] == value);
    return accepted;
}

static void the_bound_on_z_is_exact_everywhere(pqb_mldsa_set set, int32_t bound) {
    const pqb_mldsa_params *params = pqb_mldsa_find_params(set);
    for (uint32_t i = 0; i < N; i++) {
        EXPECT(z_is_accepted(params, i, bound - 1) && z_is_accepted(params, i, 1 - bound));
        EXPECT(!z_is_accepted(params, i, bound) && !z_is_accepted(params, i, -bound));
    }
}

/* Unlike z, a mask takes every value of its 18 bits. */
static void a_mask_reaches_both_ends(uint32_t pattern) {
    pqb_mldsa_poly fields, y;
    uint32_t packed[18 * N / 32];
    fill(&fields, pattern, 0, (1 << 18) - 1);
    pqb_mldsa_pack((uint8_t *)packed, &fields, 18);
    pqb_mldsa44_unpack_mask(&y, (const uint8_t *)packed);
    for (uint32_t i = 0; i < N; i++) {
        EXPECT(y.at[i] == (1 << 17) - fields.at[i]);
    }
}

/* The counts rise, so they would pass for ordered positions and lead a reader off the end. */
static void more_than_omega_hints_are_refused(pqb_mldsa_set set) {
    const pqb_mldsa_params *params = pqb_mldsa_find_params(set);
    uint8_t *hints = malloc(pqb_mldsa_hints_size(params));
    EXPECT(hints != NULL);
    for (uint8_t i = 0; i < params->omega; i++) {
        hints[i] = i;
    }
    memset(hints + params->omega, params->omega, params->rows);
    EXPECT(pqb_mldsa_hints_are_valid(params, hints));
    for (uint32_t count = params->omega + 1U; count <= UINT8_MAX; count++) {
        for (uint32_t row = 0; row < params->rows; row++) {
            hints[params->omega + row] = (uint8_t)pqb_min(count + row, UINT8_MAX);
        }
        EXPECT(!pqb_mldsa_hints_are_valid(params, hints));
    }
    free(hints);
}

int main(void) {
    powers[0] = 1;
    for (uint32_t i = 1; i < 2 * N; i++) {
        powers[i] = residue((int64_t)powers[i - 1] * ROOT);
    }
    for (uint32_t pattern = 0; pattern < PATTERNS; pattern++) {
        ntt_evaluates_the_polynomial(pattern);
        inverse_ntt_interpolates(pattern);
        reduce_keeps_the_residue(pattern);
        a_mask_reaches_both_ends(pattern);
        multiply_add_adds_a_montgomery_product(pattern);
        strips_give_the_inner_product(pattern, pattern, 1 + pattern % MAX_ENTRIES);
        /* The last two square waves are the constants. */
        strips_give_the_inner_product(pattern, SQUARE_WAVES - 1, MAX_ENTRIES);
        strips_give_the_inner_product(pattern, SQUARE_WAVES - 2, MAX_ENTRIES);
    }
    the_bound_on_z_is_exact_everywhere(PQB_MLDSA_44, (1 << 17) - 78);
    the_bound_on_z_is_exact_everywhere(PQB_MLDSA_65, (1 << 19) - 196);
    the_bound_on_z_is_exact_everywhere(PQB_MLDSA_87, (1 << 19) - 120);
    more_than_omega_hints_are_refused(PQB_MLDSA_44);
    more_than_omega_hints_are_refused(PQB_MLDSA_65);
    more_than_omega_hints_are_refused(PQB_MLDSA_87);
    return 0;
}
