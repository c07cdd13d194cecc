/* How ML-DSA-44's key generation and signing fail, and what they leave behind. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "lib/crypto/mldsa_signer.h"

enum {
    UNTOUCHED = 0x5A,
    NEVER = -1,
};

/* Flash whose one access, counted from 0, fails. */
static struct {
    _Alignas(4) uint8_t bytes[PQB_MLDSA44_CACHE_SIZE + 4];
    uint32_t written;
    int accesses;
    int failing;
} flash;

static uint8_t seed[PQB_MLDSA44_SEED_SIZE];
static uint8_t public_key[PQB_MLDSA44_KEY_SIZE];
static uint8_t signature[PQB_MLDSA44_SIGNATURE_SIZE];
static pqb_mldsa44_work work;

static bool write_flash(void *context, const void *data, uint32_t size) {
    (void)context;
    assert_int_equal(size % 4, 0);
    memcpy(flash.bytes + flash.written, data, size);
    flash.written += size;
    return flash.accesses++ != flash.failing;
}

static bool read_flash(void *context, uint32_t address, void *out, uint32_t size) {
    (void)context;
    assert_in_range(size, 1, 384);
    assert_int_equal(signature[0], UNTOUCHED);
    memcpy(out, flash.bytes + address, size);
    return flash.accesses++ != flash.failing;
}

static const pqb_source unmapped = {.read = read_flash, .size = sizeof flash.bytes};

static void start(int failing, uint8_t *output, size_t size) {
    flash.accesses = 0;
    flash.failing = failing;
    memset(output, UNTOUCHED, size);
    memset(&work, UNTOUCHED, sizeof work);
}

/* Whatever the result, the work area is wiped, and only success changes the output. */
static bool finish(bool done, const uint8_t *output, size_t size) {
    assert_true(pqb_all(&work, 0, sizeof work));
    assert_true(pqb_all(output, UNTOUCHED, size) != done);
    return done;
}

static bool prepares(int failing) {
    flash.written = 0;
    start(failing, public_key, sizeof public_key);
    return finish(pqb_mldsa44_prepare(seed, &(pqb_sink){write_flash, NULL}, public_key, &work),
                  public_key, sizeof public_key);
}

static bool signs(pqb_source cache, size_t context_size, int failing) {
    static const uint8_t zeros[256];
    start(failing, signature, sizeof signature);
    return finish(
        pqb_mldsa44_sign(seed, &cache, zeros, context_size, NULL, 0, zeros, signature, &work),
        signature, sizeof signature);
}

static int set_up(void **state) {
    (void)state;
    memset(seed, 1, sizeof seed);
    return prepares(NEVER) && flash.written == PQB_MLDSA44_CACHE_SIZE ? 0 : -1;
}

static void test_the_public_key_needs_no_cache(void **state) {
    (void)state;
    uint8_t alone[PQB_MLDSA44_KEY_SIZE];
    assert_true(pqb_mldsa44_prepare(seed, NULL, alone, &work));
    assert_memory_equal(alone, public_key, sizeof alone);
}

static void test_any_failed_write_stops_key_generation(void **state) {
    (void)state;
    for (int failing = flash.accesses - 1; failing >= 0; failing--) {
        assert_false(prepares(failing));
        assert_int_equal(flash.accesses, failing + 1);
    }
}

static void test_any_failed_read_stops_signing(void **state) {
    (void)state;
    assert_true(signs(unmapped, 0, NEVER));
    for (int failing = flash.accesses - 1; failing >= 0; failing--) {
        assert_false(signs(unmapped, 0, failing));
        assert_int_equal(flash.accesses, failing + 1);
    }
}

static void test_a_context_has_at_most_255_bytes(void **state) {
    (void)state;
    assert_true(signs(unmapped, 255, NEVER));
    assert_false(signs(unmapped, 256, NEVER));
}

static void test_the_cache_of_another_seed_is_refused(void **state) {
    (void)state;
    seed[31] ^= 1;
    assert_false(signs(unmapped, 0, NEVER));
}

static void test_another_version_or_format_is_refused(void **state) {
    (void)state;
    for (size_t i = 0; i < PQB_MLDSA44_CACHE_ROWS; i++) {
        flash.bytes[i]++;
        assert_false(signs(unmapped, 0, NEVER));
        flash.bytes[i]--;
    }
}

static void test_a_short_or_unfinished_cache_is_refused(void **state) {
    (void)state;
    assert_false(signs(pqb_source_memory(flash.bytes, PQB_MLDSA44_CACHE_SIZE - 1), 0, NEVER));
    memset(flash.bytes + PQB_MLDSA44_CACHE_SIZE - 4, 0xFF, 4);
    assert_false(signs(unmapped, 0, NEVER));
}

/* The same mask under two challenges, one from a damaged cache, would give away s1. */
static void test_a_cache_with_a_blank_strip_is_refused(void **state) {
    (void)state;
    uint8_t saved[PQB_MLDSA44_CACHE_ROW_SIZE];
    uint32_t size = 0;
    for (uint32_t at = 0; at < PQB_MLDSA44_CACHE_TR - PQB_MLDSA44_CACHE_ROWS; at += size) {
        const bool is_matrix =
            at % PQB_MLDSA44_CACHE_ROW_SIZE < PQB_MLDSA44_RANK * PQB_MLDSA44_CACHE_ENTRY_SIZE;
        uint8_t *strip = flash.bytes + PQB_MLDSA44_CACHE_ROWS + at;
        size = pqb_mldsa_strip_size(is_matrix ? PQB_MLDSA44_RANK : 1);
        memcpy(saved, strip, size);
        for (int filler = 0x00; filler <= 0xFF; filler += 0xFF) {
            memset(strip, filler, size);
            assert_false(signs(unmapped, 0, NEVER));
            assert_in_range(flash.accesses, 1, 1000); /* at once, not for want of attempts */
        }
        memcpy(strip, saved, size);
    }
    assert_true(signs(unmapped, 0, NEVER));
}

static void test_a_misaligned_cache_is_refused(void **state) {
    (void)state;
    memmove(flash.bytes + 2, flash.bytes, PQB_MLDSA44_CACHE_SIZE);
    assert_false(signs(pqb_source_memory(flash.bytes + 2, PQB_MLDSA44_CACHE_SIZE), 0, NEVER));
}

static void test_signing_gives_up_if_every_attempt_is_rejected(void **state) {
    (void)state;
    /* With a row of A where t0 belongs, c t0 is never small. */
    memcpy(flash.bytes + PQB_MLDSA44_CACHE_TR - PQB_MLDSA44_CACHE_ENTRY_SIZE,
           flash.bytes + PQB_MLDSA44_CACHE_ROWS, PQB_MLDSA44_CACHE_ENTRY_SIZE);
    assert_false(signs(unmapped, 0, NEVER));
    /* An attempt reads 32 strips of A, and perhaps as many of t0. */
    assert_in_range(flash.accesses, 1000 * 32, 1000 * 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(test_the_public_key_needs_no_cache, set_up),
        cmocka_unit_test_setup(test_any_failed_write_stops_key_generation, set_up),
        cmocka_unit_test_setup(test_any_failed_read_stops_signing, set_up),
        cmocka_unit_test_setup(test_a_context_has_at_most_255_bytes, set_up),
        cmocka_unit_test_setup(test_the_cache_of_another_seed_is_refused, set_up),
        cmocka_unit_test_setup(test_another_version_or_format_is_refused, set_up),
        cmocka_unit_test_setup(test_a_short_or_unfinished_cache_is_refused, set_up),
        cmocka_unit_test_setup(test_a_cache_with_a_blank_strip_is_refused, set_up),
        cmocka_unit_test_setup(test_a_misaligned_cache_is_refused, set_up),
        cmocka_unit_test_setup(test_signing_gives_up_if_every_attempt_is_rejected, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
