/* What Ed25519 does when the flash behind a prepared key is erased, damaged or failing. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <openssl/evp.h>
#include <stdlib.h>

#include "lib/crypto/ed25519.h"
#include "lib/crypto/edwards25519_comb.h"
#include "tests/ed25519/memory_sink.h"

enum {
    SIZE = PQB_ED25519_PREPARED_SIZE,
    TABLES_SIZE = 2 * PQB_COMB_TABLE_SIZE,
    TABLES = SIZE - TABLES_SIZE, /* their offset */
};

static const uint8_t message[] = "an image's digest";
static uint8_t key[PQB_ED25519_KEY_SIZE];
static uint8_t signature[PQB_ED25519_SIGNATURE_SIZE];
static _Alignas(4) uint8_t prepared[SIZE];
static pqb_ed25519_work work;

static bool prepare(memory_sink *sink) {
    return pqb_ed25519_prepare(key, &(pqb_sink){memory_sink_write, sink}, &work);
}

static bool verifies_from(pqb_source source) {
    return pqb_ed25519_verify(&source, signature, message, sizeof message) == PQB_VALID;
}

static bool verifies(void) {
    return verifies_from(pqb_source_memory(prepared, SIZE));
}

static int sign_and_prepare(void **state) {
    (void)state;
    const uint8_t seed[32] = {1};
    EVP_PKEY *pair = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, seed, sizeof seed);
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    const bool done = EVP_PKEY_get_raw_public_key(pair, key, &(size_t){sizeof key}) == 1 &&
                      EVP_DigestSignInit(signer, NULL, NULL, NULL, pair) == 1 &&
                      EVP_DigestSign(signer, signature, &(size_t){sizeof signature}, message,
                                     sizeof message) == 1;
    EVP_MD_CTX_free(signer);
    EVP_PKEY_free(pair);
    return done && prepare(&(memory_sink){prepared, SIZE}) && verifies() ? 0 : -1;
}

static void prepare_writes_exactly_the_prepared_size(void **state) {
    (void)state;
    memory_sink sink = {prepared, SIZE};
    assert_true(prepare(&sink));
    assert_int_equal(sink.room, 0);
}

static void a_refused_key_writes_nothing(void **state) {
    (void)state;
    memset(key, 0, sizeof key); /* a point of order 4 */
    memory_sink sink = {prepared, SIZE};
    assert_false(prepare(&sink));
    assert_int_equal(sink.room, SIZE);
}

/* Counts down the calls before the one that fails. The data moves even then. */
static bool fail_once(void *context) {
    return (*(int *)context)-- != 0;
}

static bool flaky_write(void *context, const void *data, uint32_t size) {
    (void)data;
    (void)size;
    return fail_once(context);
}

static bool flaky_read(void *context, uint32_t address, void *out, uint32_t size) {
    memcpy(out, prepared + address, size);
    return fail_once(context);
}

static void one_failed_write_fails_prepare(void **state) {
    (void)state;
    /* The header, and the first and last entries of each comb and of each table. */
    const int writes[] = {0, 1, 64, 65, 128, 130, 131, 2 * PQB_COMB_TABLE_ENTRIES};
    for (size_t i = 0; i < sizeof writes / sizeof *writes; i++) {
        int countdown = writes[i];
        assert_false(pqb_ed25519_prepare(key, &(pqb_sink){flaky_write, &countdown}, &work));
        assert_int_equal(countdown, -1);
    }
}

static void one_failed_read_refuses(void **state) {
    (void)state;
    const int reads = 1 + 2 * (PQB_COMBS * PQB_COMB_SPACING + 1);
    for (int i = 0; i <= reads; i++) {
        int countdown = i;
        const pqb_source source = {.read = flaky_read, .context = &countdown, .size = SIZE};
        assert_int_equal(verifies_from(source), i == reads);
    }
}

static void a_truncated_key_is_refused(void **state) {
    (void)state;
    const uint32_t sizes[] = {0, TABLES - 1, TABLES, SIZE / 2, SIZE - 1};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        assert_false(verifies_from(pqb_source_memory(prepared, sizes[i])));
    }
}

static void any_change_to_the_header_is_refused(void **state) {
    (void)state;
    for (size_t i = 0; i < TABLES; i++) {
        prepared[i] ^= 2;
        assert_false(verifies());
        prepared[i] ^= 2;
    }
}

/* Uniform tables give one result whatever the scalars, so an attacker can offer it as R. */
static void forge_for_uniform_tables(void) {
    const pqb_source tables = pqb_source_memory(prepared + TABLES, TABLES_SIZE);
    const pqb_scalar scalars[2] = {{{0}}, {{0}}};
    pqb_point result;
    assert_true(pqb_comb_multiply(&result, &tables, scalars));
    (void)pqb_point_encode(signature, &result);
}

static void erased_tables_verify_nothing(void **state) {
    (void)state;
    for (int erased = 0; erased <= 0xFF; erased++) {
        memset(prepared + TABLES, erased, TABLES_SIZE);
        forge_for_uniform_tables();
        assert_false(verifies());
    }
}

/* Only a result on the curve can match R, so this covers tables that are blank in part. */
static void a_blank_entry_leads_off_the_curve(void **state) {
    (void)state;
    const pqb_source tables = pqb_source_memory(prepared + TABLES, TABLES_SIZE);
    const pqb_scalar scalars[2] = {{{0x12345678, 9, 10, 11, 12}}, {{0x87654321, 0, 0, 5, 6, 7}}};
    pqb_point intact, result;
    uint8_t encoded[PQB_POINT_SIZE];
    assert_true(pqb_comb_multiply(&intact, &tables, scalars));
    unsigned used = 0;
    for (uint8_t *entry = prepared + TABLES; entry < prepared + SIZE;
         entry += sizeof(pqb_affine_addend)) {
        uint8_t saved[sizeof(pqb_affine_addend)];
        memcpy(saved, entry, sizeof saved);
        for (int erased = 0; erased <= 0xFF; erased += 0xFF) {
            memset(entry, erased, sizeof saved);
            assert_true(pqb_comb_multiply(&result, &tables, scalars));
            const bool is_used = memcmp(&result, &intact, sizeof result) != 0;
            assert_int_equal(pqb_point_encode(encoded, &result), !is_used);
            used += is_used;
        }
        memcpy(entry, saved, sizeof saved);
    }
    assert_true(used >= 2 * 2 * (PQB_COMBS + 1));
}

/* A zero entry leads to Z = 0 and stays there, and that would encode as zeros. */
static void one_zeroed_comb_verifies_nothing(void **state) {
    (void)state;
    memset(prepared + TABLES, 0, PQB_COMB_ENTRIES * sizeof(pqb_affine_addend));
    memset(signature, 0, PQB_POINT_SIZE);
    assert_false(verifies());
}

static void random_tables_are_refused(void **state) {
    (void)state;
    unsigned short seed[3] = {4, 5, 6};
    for (unsigned round = 0; round < 20; round++) {
        for (size_t i = TABLES; i < SIZE; i++) {
            const bool is_random = nrand48(seed) % 20 >= round;
            prepared[i] = is_random ? (uint8_t)nrand48(seed) : 0xFF;
        }
        assert_false(verifies());
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(prepare_writes_exactly_the_prepared_size, sign_and_prepare),
        cmocka_unit_test_setup(a_refused_key_writes_nothing, sign_and_prepare),
        cmocka_unit_test_setup(one_failed_write_fails_prepare, sign_and_prepare),
        cmocka_unit_test_setup(one_failed_read_refuses, sign_and_prepare),
        cmocka_unit_test_setup(a_truncated_key_is_refused, sign_and_prepare),
        cmocka_unit_test_setup(any_change_to_the_header_is_refused, sign_and_prepare),
        cmocka_unit_test_setup(erased_tables_verify_nothing, sign_and_prepare),
        cmocka_unit_test_setup(a_blank_entry_leads_off_the_curve, sign_and_prepare),
        cmocka_unit_test_setup(one_zeroed_comb_verifies_nothing, sign_and_prepare),
        cmocka_unit_test_setup(random_tables_are_refused, sign_and_prepare),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
