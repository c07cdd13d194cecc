/* Keys that are of the wrong set or size, corrupt or unreadable. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "lib/crypto/mldsa_message.h"
#include "lib/crypto/mldsa_pack.h"
#include "lib/crypto/mldsa_sample.h"
#include "lib/crypto/mldsa_table.h"

#define SET PQB_MLDSA_87

enum {
    NEVER = -1,
    TR = 4, /* where each part of a prepared key starts */
    ROWS = TR + PQB_MLDSA_TR_SIZE,
};

static uint8_t key[PQB_MLDSA_MAX_KEY_SIZE + 1];
static uint8_t signature[PQB_MLDSA_MAX_SIGNATURE_SIZE];
static _Alignas(4) uint8_t table[50000];
static uint32_t table_size;
static pqb_mldsa_work work;

/* Reads and writes are counted. The failing one still moves its data, so that only the result
 * shows the failure. */
static int transfers;
static int failing_transfer = NEVER;
static uint32_t next_address;
static bool is_sequential;

static bool write_table(void *context, const void *data, uint32_t size) {
    (void)context;
    assert_true(size <= sizeof table - table_size);
    memcpy(table + table_size, data, size);
    table_size += size;
    return transfers++ != failing_transfer;
}

static bool read_bytes(void *context, uint32_t address, void *out, uint32_t size) {
    memcpy(out, (uint8_t *)context + address, size);
    is_sequential = is_sequential && address == next_address;
    next_address = address + size;
    return transfers++ != failing_transfer;
}

static pqb_source unmapped(uint8_t *bytes, uint32_t size) {
    return (pqb_source){.read = read_bytes, .context = bytes, .size = size};
}

static bool prepares(pqb_mldsa_set set, uint32_t key_size) {
    const pqb_source source = unmapped(key, key_size);
    table_size = 0;
    return pqb_mldsa_prepare(set, &source, &(pqb_sink){write_table, NULL}, &work);
}

static bool verifies(pqb_mldsa_set set, bool is_prepared, pqb_source source) {
    memcpy(pqb_mldsa_signature_buffer(set, &work), signature, sizeof signature);
    return (is_prepared ? pqb_mldsa_verify : pqb_mldsa_verify_streamed)(set, &source, NULL, 0, "m",
                                                                        1, &work) == PQB_VALID;
}

static bool prepare_succeeds(void) {
    return prepares(SET, pqb_mldsa_key_size(SET));
}

static bool prepared_succeeds(void) {
    return verifies(SET, true, unmapped(table, table_size));
}

static bool streamed_succeeds(void) {
    return verifies(SET, false, unmapped(key, pqb_mldsa_key_size(SET)));
}

static int sign_and_prepare(void **state) {
    (void)state;
    static const uint8_t seed[32] = {1};
    int yes = 1;
    const OSSL_PARAM seeded[] = {OSSL_PARAM_octet_string("seed", (void *)seed, sizeof seed),
                                 OSSL_PARAM_END};
    const OSSL_PARAM deterministic[] = {OSSL_PARAM_int("deterministic", &yes), OSSL_PARAM_END};
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, "ML-DSA-87", NULL);
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    EVP_PKEY *pair = NULL;
    const bool is_signed =
        EVP_PKEY_fromdata_init(maker) == 1 &&
        EVP_PKEY_fromdata(maker, &pair, EVP_PKEY_KEYPAIR, (OSSL_PARAM *)seeded) == 1 &&
        EVP_PKEY_get_raw_public_key(pair, key, &(size_t){sizeof key}) == 1 &&
        EVP_DigestSignInit_ex(signer, NULL, NULL, NULL, NULL, pair, deterministic) == 1 &&
        EVP_DigestSign(signer, signature, &(size_t){sizeof signature}, (const uint8_t *)"m", 1) ==
            1;
    EVP_PKEY_free(pair);
    EVP_MD_CTX_free(signer);
    EVP_PKEY_CTX_free(maker);
    failing_transfer = NEVER;
    return is_signed && prepare_succeeds() && prepared_succeeds() && streamed_succeeds() ? 0 : 1;
}

static void sizes_are_the_standards(void **state) {
    (void)state;
    static const uint32_t sizes[][3] = {{44, 1312, 2420}, {65, 1952, 3309}, {87, 2592, 4627}};
    for (size_t i = 0; i < 3; i++) {
        const pqb_mldsa_set set = (pqb_mldsa_set)sizes[i][0];
        assert_int_equal(pqb_mldsa_key_size(set), sizes[i][1]);
        assert_int_equal(pqb_mldsa_signature_size(set), sizes[i][2]);
        assert_true(prepares(set, sizes[i][1]));
        assert_int_equal(table_size, pqb_mldsa_prepared_size(set));
        assert_int_equal(table_size % 4, 0);
    }
}

static void an_unknown_set_is_refused(void **state) {
    (void)state;
    const pqb_mldsa_set set = (pqb_mldsa_set)(SET + 256);
    assert_int_equal(pqb_mldsa_key_size(set), 0);
    assert_int_equal(pqb_mldsa_signature_size(set), 0);
    assert_int_equal(pqb_mldsa_prepared_size(set), 0);
    assert_false(verifies(set, true, unmapped(table, table_size)));
    assert_false(verifies(set, false, unmapped(key, pqb_mldsa_key_size(SET))));
    assert_false(prepares(set, pqb_mldsa_key_size(SET)));
}

static void a_key_of_the_wrong_size_is_refused(void **state) {
    (void)state;
    const uint32_t size = pqb_mldsa_key_size(SET);
    assert_false(verifies(SET, true, pqb_source_memory(table, table_size - 1)));
    assert_false(verifies(SET, false, pqb_source_memory(key, size - 1)));
    assert_false(prepares(SET, size - 1));
    assert_false(prepares(SET, size + 1));
    assert_false(prepares(PQB_MLDSA_44, size));
}

static void a_prepared_key_may_have_bytes_after_it(void **state) {
    (void)state;
    assert_true(verifies(SET, true, pqb_source_memory(table, sizeof table)));
}

static void a_misaligned_prepared_key_is_refused(void **state) {
    (void)state;
    memmove(table + 2, table, table_size);
    assert_false(verifies(SET, true, pqb_source_memory(table + 2, table_size)));
}

static void a_changed_prepared_key_is_refused(void **state) {
    (void)state;
    /* Each byte of the version and the set, then bytes ever further apart. */
    for (uint32_t i = 0; i < table_size; i += 1 + i / 8) {
        table[i] ^= 1;
        assert_false(prepared_succeeds());
        table[i] ^= 1;
    }
}

static void any_matrix_at_all_is_safe_to_use(void **state) {
    (void)state;
    static const uint8_t fillers[] = {0x00, 0x7F, 0x80, 0xFF};
    for (size_t i = 0; i < sizeof fillers; i++) {
        memset(table + 4, fillers[i], table_size - 4);
        assert_false(prepared_succeeds());
    }
}

/* Signs "m" with no private key, on the bet that w is 0. It is if z is (-c, 0, ...) and the first
 * and last columns of the matrix are the same. */
static void forge(const pqb_mldsa_params *params) {
    static const uint8_t zeros[PQB_MLDSA_N];
    uint8_t mu[PQB_MLDSA_MU_SIZE];
    pqb_shake_state hash;
    pqb_mldsa_start_message(&hash, table + TR, NULL, 0);
    pqb_shake_update(&hash, "m", 1);
    pqb_shake_final(&hash);
    pqb_shake_squeeze(&hash, mu, sizeof mu);

    pqb_shake256_init(&hash);
    pqb_shake_update(&hash, mu, sizeof mu);
    for (uint32_t row = 0; row < params->rows; row++) {
        pqb_shake_update(&hash, zeros, pqb_mldsa_packed_size(params->w1_bits));
    }
    pqb_shake_final(&hash);
    memset(signature, 0, sizeof signature);
    pqb_shake_squeeze(&hash, signature, params->commitment_size);

    pqb_mldsa_poly challenge, encoded;
    pqb_mldsa_sample_challenge(params, &challenge, signature);
    uint8_t *z = signature + params->commitment_size;
    for (uint32_t column = 0; column < params->columns; column++) {
        for (size_t i = 0; i < PQB_MLDSA_N; i++) {
            encoded.at[i] = (1 << (params->z_bits - 1)) + (column == 0 ? challenge.at[i] : 0);
        }
        pqb_mldsa_pack(z + column * pqb_mldsa_packed_size(params->z_bits), &encoded,
                       params->z_bits);
    }
}

/* Copies the first column over the last, as only someone who can write the key could. */
static void repeat_the_first_column(const pqb_mldsa_params *params) {
    const size_t four = 12; /* the size of four coefficients */
    for (size_t i = ROWS; i < table_size; i += four * (params->columns + 1U)) {
        memcpy(table + i + four * params->columns, table + i, four);
    }
}

static void blank_rows_verify_no_forgery(void **state) {
    (void)state;
    static const pqb_mldsa_set sets[] = {PQB_MLDSA_44, PQB_MLDSA_65, PQB_MLDSA_87};
    for (size_t i = 0; i < 3; i++) {
        const pqb_mldsa_params *params = pqb_mldsa_find_params(sets[i]);
        assert_true(prepares(sets[i], pqb_mldsa_key_size(sets[i])));
        forge(params);
        assert_false(verifies(sets[i], true, unmapped(table, table_size)));
        repeat_the_first_column(params);
        assert_true(verifies(sets[i], true, unmapped(table, table_size))); /* it is a forgery */

        for (int filler = 0x00; filler <= 0xFF; filler += 0x11) {
            memset(table + ROWS, filler, table_size - ROWS);
            assert_false(verifies(sets[i], true, unmapped(table, table_size)));
            assert_false(verifies(sets[i], true, pqb_source_memory(table, table_size)));
        }
    }
}

/* The forgery fits the key with the strip and without it, so only the blank can refuse it. */
static void any_one_blank_strip_is_refused(void **state) {
    (void)state;
    const pqb_mldsa_params *params = pqb_mldsa_find_params(SET);
    const uint32_t size = pqb_mldsa_strip_size(params->columns + 1U);
    uint8_t saved[sizeof(pqb_mldsa_poly)];
    forge(params);
    repeat_the_first_column(params);
    for (uint8_t *strip = table + ROWS; strip < table + table_size; strip += size) {
        memcpy(saved, strip, size);
        for (int filler = 0x00; filler <= 0xFF; filler += 0xFF) {
            memset(strip, filler, size);
            assert_false(prepared_succeeds());
        }
        memcpy(strip, saved, size);
    }
    assert_true(prepared_succeeds());
}

static void a_prepared_key_is_read_once_in_order(void **state) {
    (void)state;
    next_address = 0;
    is_sequential = true;
    assert_true(prepared_succeeds());
    assert_true(is_sequential);
    assert_int_equal(next_address, table_size);
}

static void any_failed_read_or_write_is_a_refusal(void **state) {
    (void)state;
    bool (*const operations[])(void) = {prepared_succeeds, streamed_succeeds, prepare_succeeds};
    for (size_t i = 0; i < 3; i++) {
        failing_transfer = NEVER;
        transfers = 0;
        assert_true(operations[i]());
        for (failing_transfer = transfers - 1; failing_transfer >= 0; failing_transfer--) {
            transfers = 0;
            assert_false(operations[i]());
        }
    }
}

#define TEST(name) cmocka_unit_test_setup(name, sign_and_prepare)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(sizes_are_the_standards),
        TEST(an_unknown_set_is_refused),
        TEST(a_key_of_the_wrong_size_is_refused),
        TEST(a_prepared_key_may_have_bytes_after_it),
        TEST(a_misaligned_prepared_key_is_refused),
        TEST(a_changed_prepared_key_is_refused),
        TEST(any_matrix_at_all_is_safe_to_use),
        TEST(blank_rows_verify_no_forgery),
        TEST(any_one_blank_strip_is_refused),
        TEST(a_prepared_key_is_read_once_in_order),
        TEST(any_failed_read_or_write_is_a_refusal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
