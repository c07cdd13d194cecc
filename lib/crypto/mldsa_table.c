/* Of four coefficients, the first three are the top 24 bits of three words. The words' low bytes
 * are chosen so that fourth_word has the last coefficient in its top 24 bits too. */
#include "lib/crypto/mldsa_table.h"

static uint32_t fourth_word(uint32_t first, uint32_t second, uint32_t third) {
    return first << 24 ^ second << 16 ^ third << 8;
}

static void pack_four(pqb_word out[3], const int32_t in[4]) {
    uint32_t words[3] = {(uint32_t)in[0] << 8, (uint32_t)in[1] << 8, (uint32_t)in[2] << 8};
    for (uint32_t byte = 0; byte < 3; byte++) {
        const uint32_t wrong = fourth_word(words[0], words[1], words[2]) >> 8 ^ (uint32_t)in[3];
        words[2 - byte] |= wrong >> 8 * byte & 0xFF;
        out[2 - byte] = words[2 - byte];
    }
}

void pqb_mldsa_pack_strip(pqb_word *strip, const pqb_mldsa_poly *row, uint32_t entries,
                          uint32_t first) {
    for (uint32_t i = first; i < first + PQB_MLDSA_STRIP_LENGTH; i += 4) {
        for (uint32_t entry = 0; entry < entries; entry++, strip += 3) {
            pack_four(strip, &row[entry].at[i]);
        }
    }
}

/* A sum of products, kept with no carries. `low` is the sum modulo 2^32. `high` is the sum over
 * 2^24, and each term puts it less than 6 out: 255 (10q) / 2^32 for a word's low byte, and 1 for
 * rounding down. */
typedef struct {
    uint32_t low;
    int32_t high;
} product_sum;

static void add_product(product_sum *sum, uint32_t word, int32_t factor) {
    sum->low += (uint32_t)((int32_t)word >> 8) * (uint32_t)factor;
    sum->high += pqb_mldsa_high_product((int32_t)word, factor);
}

/* Montgomery's reduction. Taking away the multiple of q leaves a multiple of 2^32, so `high`
 * becomes a multiple of 256 but for its error, which is under 50 and is rounded away. */
static int32_t reduce(const product_sum *sum) {
    const int32_t multiple = (int32_t)(sum->low * PQB_MLDSA_Q_INVERSE);
    return (sum->high - pqb_mldsa_high_product(multiple, PQB_MLDSA_Q << 8) + 128) >> 8;
}

void pqb_mldsa_multiply_strip(pqb_mldsa_poly *out, const pqb_word *strip,
                              const pqb_mldsa_poly *vector, uint32_t entries, uint32_t first) {
    for (uint32_t i = first; i < first + PQB_MLDSA_STRIP_LENGTH; i += 4) {
        product_sum sums[4] = {{0, 0}, {0, 0}, {0, 0}, {0, 0}};
        for (uint32_t entry = 0; entry < entries; entry++, strip += 3) {
            const int32_t *factors = &vector[entry].at[i];
            add_product(&sums[0], strip[0], factors[0]);
            add_product(&sums[1], strip[1], factors[1]);
            add_product(&sums[2], strip[2], factors[2]);
            add_product(&sums[3], fourth_word(strip[0], strip[1], strip[2]), factors[3]);
        }
#pragma GCC unroll 4
        for (uint32_t j = 0; j < 4; j++) {
            out->at[i + j] = reduce(&sums[j]);
        }
    }
}
