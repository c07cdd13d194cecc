/* If t1 is 0, then w does not depend on the challenge, and any z and hints can be given the
 * commitment that fits them. So each failing record here breaks one rule and nothing else. The
 * commitments are made with the device's arithmetic, and OpenSSL confirms every verdict. */
#include <string.h>

#include "lib/crypto/mldsa_key.h"
#include "lib/crypto/mldsa_pack.h"
#include "lib/crypto/mldsa_round.h"
#include "tests/vectors/generate_mldsa.h"
#include "tests/vectors/generator.h"

typedef struct {
    const pqb_mldsa_params *params;
    pqb_mldsa_poly z[PQB_MLDSA_MAX_COLUMNS];
    uint8_t hints[UINT8_MAX]; /* any count is within it */
    mldsa_record record;
} forgery;

static pqb_mldsa_memory memory;

/* Starts the commitment's hash with mu, for an empty context. */
static void start_commitment(const forgery *f, const pqb_source *key) {
    uint8_t digest[PQB_MLDSA_MU_SIZE + 2] = {0};
    generator_require(pqb_mldsa_streamed_form.read_tr(f->params, key, digest, &memory));
    pqb_shake256_init(&memory.hash);
    pqb_shake_update(&memory.hash, digest, sizeof digest);
    pqb_shake_update(&memory.hash, f->record.message, f->record.message_size);
    pqb_shake_final(&memory.hash);
    pqb_shake_squeeze(&memory.hash, digest, PQB_MLDSA_MU_SIZE);
    pqb_shake256_init(&memory.hash);
    pqb_shake_update(&memory.hash, digest, PQB_MLDSA_MU_SIZE);
}

static void commit(forgery *f) {
    const pqb_source key = pqb_source_memory(f->record.key, pqb_mldsa_key_size(f->record.set));
    memset(&memory, 0, sizeof memory);
    start_commitment(f, &key);
    for (uint32_t column = 0; column < f->params->columns; column++) {
        memory.vector[column] = f->z[column];
        pqb_mldsa_ntt(&memory.vector[column]);
    }
    for (uint32_t row = 0; row < f->params->rows; row++) {
        int32_t *w = memory.product.at;
        generator_require(pqb_mldsa_streamed_form.multiply_row(f->params, &key, row, &memory));
        pqb_mldsa_inverse_ntt(&memory.product);
        for (uint32_t i = pqb_mldsa_hints_start(f->params, f->hints, row);
             i < f->hints[f->params->omega + row]; i++) {
            w[f->hints[i]] = pqb_mldsa_use_hint(f->params, w[f->hints[i]]);
        }
        uint8_t w1[PQB_MLDSA_MAX_W1_SIZE];
        pqb_mldsa_pack_high_bits(f->params, w1, &memory.product);
        pqb_shake_update(&memory.hash, w1, pqb_mldsa_packed_size(f->params->w1_bits));
    }
    pqb_shake_final(&memory.hash);
    pqb_shake_squeeze(&memory.hash, f->record.signature, f->params->commitment_size);
}

static int32_t gamma1(const forgery *f) {
    return (1 << f->params->z_bits) / 2;
}

/* sigEncode, a bit at a time. */
static void encode(forgery *f) {
    memset(f->record.signature, 0, sizeof f->record.signature);
    commit(f);
    uint8_t *out = f->record.signature + f->params->commitment_size;
    size_t position = 0;
    for (size_t i = 0; i < (size_t)f->params->columns * PQB_MLDSA_N; i++) {
        const int32_t field = gamma1(f) - f->z[i / PQB_MLDSA_N].at[i % PQB_MLDSA_N];
        for (size_t bit = 0; bit < f->params->z_bits; bit++, position++) {
            out[position / 8] |= (uint8_t)((field >> bit & 1) << position % 8);
        }
    }
    memcpy(out + position / 8, f->hints, pqb_mldsa_hints_size(f->params));
}

static void print(forgery *f, bool is_valid) {
    encode(f);
    mldsa_print(&f->record, is_valid);
}

/* Every coefficient has the largest magnitude allowed, and `negative` in 2 are below 0. */
static void set_largest_z(forgery *f, uint32_t negative) {
    const int32_t largest = gamma1(f) - f->params->beta - 1;
    for (size_t column = 0; column < f->params->columns; column++) {
        for (size_t i = 0; i < PQB_MLDSA_N; i++) {
            f->z[column].at[i] = generator_below(2) < negative ? -largest : largest;
        }
    }
}

/* `count` hints in one row, at its last positions. */
static void set_hints(forgery *f, uint32_t row, uint8_t count) {
    memset(f->hints, 0, sizeof f->hints);
    for (uint32_t i = 0; i < count; i++) {
        f->hints[i] = (uint8_t)(PQB_MLDSA_N - count + i);
    }
    memset(f->hints + f->params->omega + row, count, f->params->rows - row);
}

static void print_z_limits(forgery *f) {
    for (uint32_t negative = 0; negative <= 2; negative++) {
        set_largest_z(f, negative);
        print(f, true);
    }
    const int32_t bound = gamma1(f) - f->params->beta;
    const int32_t refused[] = {bound, -bound, gamma1(f), 1 - gamma1(f)};
    for (size_t column = 0; column < f->params->columns; column++) {
        set_largest_z(f, 1);
        f->z[column].at[PQB_MLDSA_N - 1] = refused[column % 4];
        print(f, false);
    }
    set_largest_z(f, 1);
}

static void print_hint_limits(forgery *f) {
    const uint8_t omega = f->params->omega;
    const uint32_t last_row = f->params->rows - 1U;
    set_hints(f, 0, omega);
    print(f, true);
    set_hints(f, last_row, omega);
    print(f, true);
    f->hints[0] = 0; /* the first position, which looks like padding */
    print(f, true);

    set_hints(f, last_row, omega);
    f->hints[omega - 2] = 255; /* repeated */
    print(f, false);
    f->hints[omega - 1] = 254; /* unordered */
    print(f, false);

    set_hints(f, 1, omega - 1);
    f->hints[omega - 1] = 1; /* padding */
    print(f, false);

    set_hints(f, 0, 2);
    f->hints[omega + 1] = 1; /* a count that falls */
    print(f, false);

    set_hints(f, last_row, omega);
    f->hints[omega + last_row] = UINT8_MAX; /* too many */
    print(f, false);
    set_hints(f, 0, 0);
}

/* The largest t1 makes t1 2^d equal to -1, which moves w too little to matter, most of the time. */
static void print_largest_key(forgery *f) {
    memset(f->record.key + PQB_MLDSA_RHO_SIZE, 0xFF, sizeof f->record.key - PQB_MLDSA_RHO_SIZE);
    for (int tries = 0; tries < 20 && !mldsa_openssl_accepts(&f->record); tries++) {
        set_largest_z(f, 1);
        encode(f);
    }
    mldsa_print(&f->record, true);
}

void mldsa_print_extremes(pqb_mldsa_set set) {
    forgery f = {.params = pqb_mldsa_find_params(set), .record = {.set = set, .message_size = 32}};
    generator_random(f.record.key, PQB_MLDSA_RHO_SIZE);
    generator_random(f.record.message, f.record.message_size);
    print_z_limits(&f);
    print_hint_limits(&f);
    print_largest_key(&f);
}
