/* What vectors cannot show: limits, wiping, and how SLH-DSA reads its signature. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "host/lab/bench/sample.h"
#include "lib/crypto/hmac.h"
#include "lib/crypto/poly1305.h"
#include "lib/crypto/sha2.h"
#include "lib/crypto/slhdsa.h"

static const uint8_t key[32] = {1, 2, 3, [16] = 4, 5, 6};

static void macs_wipe_their_state(void **unused) {
    (void)unused;
    uint8_t out[32];
    pqb_hmac_state hmac;
    pqb_hmac_init(&hmac, key, sizeof key);
    pqb_hmac_update(&hmac, key, 5);
    pqb_hmac_final(&hmac, out);
    assert_true(pqb_all(&hmac, 0, sizeof hmac));

    pqb_poly1305_state poly1305;
    pqb_poly1305_init(&poly1305, key);
    pqb_poly1305_update(&poly1305, key, 21);
    pqb_poly1305_final(&poly1305, out);
    assert_true(pqb_all(&poly1305, 0, sizeof poly1305));
}

static void hkdf_refuses_more_than_255_blocks(void **unused) {
    (void)unused;
    static uint8_t out[255 * 32 + 1];
    assert_false(pqb_hkdf_expand(out, sizeof out, key, NULL, 0));
    assert_true(pqb_all(out, 0, sizeof out));
}

static void padding_holds_a_length_past_32_bits(void **unused) {
    (void)unused;
    const uint8_t block[64] = {0x80, [59] = 0x09, 0x1A, 0x2B, 0x3C, 0x00};
    uint8_t expected[32], digest[32];
    pqb_sha256_state state;
    pqb_sha256_init(&state);
    state.length = 0x091A2B3C00 / 8;
    pqb_sha256_state by_hand = state;
    pqb_sha256_blocks(by_hand.hash, block, 1);
    pqb_sha256_output(expected, by_hand.hash, sizeof expected);
    pqb_sha256_final(&state, digest);
    assert_memory_equal(digest, expected, sizeof digest);
}

/* A signature in flash. A read that covers `failing` delivers the right bytes, and reports failure.
 */
typedef struct {
    const bench_sample *sample;
    uint32_t failing;
    uint8_t reads[PQB_SLHDSA_MAX_SIGNATURE_SIZE];
} flash;

static bool read_flash(void *context, uint32_t address, void *out, uint32_t size) {
    flash *self = context;
    memcpy(out, self->sample->answer.data + address, size);
    for (uint32_t i = 0; i < size; i++) {
        self->reads[address + i]++;
    }
    return self->failing < address || self->failing >= address + size;
}

static pqb_verdict verify_from(flash *memory) {
    const bench_sample *sample = memory->sample;
    const pqb_source signature = {
        .read = read_flash, .context = memory, .size = (uint32_t)sample->answer.size};
    return pqb_slhdsa_verify(PQB_SLHDSA_128S, sample->key.data, &signature, NULL, 0,
                             sample->message.data, sample->message.size);
}

static void slhdsa_reads_each_byte_once(void **sample) {
    flash memory = {.sample = *sample, .failing = UINT32_MAX};
    assert_int_equal(verify_from(&memory), PQB_VALID);
    assert_true(pqb_all(memory.reads, 1, pqb_slhdsa_signature_size(PQB_SLHDSA_128S)));
}

static void slhdsa_refuses_after_a_failed_read(void **sample) {
    /* The randomizer, a FORS secret and its path, a WOTS+ chain, and the last path. */
    static const uint32_t offsets[] = {0, 16, 32, 2928, 7855};
    for (size_t i = 0; i < sizeof offsets / sizeof offsets[0]; i++) {
        flash memory = {.sample = *sample, .failing = offsets[i]};
        assert_int_equal(verify_from(&memory), PQB_INVALID);
    }
}

static void slhdsa_refuses_an_unknown_set(void **unused) {
    (void)unused;
    static const int sets[] = {0, 3, 255, -1};
    const pqb_source empty = pqb_source_memory(key, 0);
    for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++) {
        const pqb_slhdsa_set set = (pqb_slhdsa_set)sets[i];
        assert_int_equal(pqb_slhdsa_key_size(set), 0);
        assert_int_equal(pqb_slhdsa_signature_size(set), 0);
        assert_int_equal(pqb_slhdsa_verify(set, key, &empty, "", 0, "", 0), PQB_INVALID);
    }
}

int main(void) {
    bench_sample sample = {0};
    if (!sample_make(BENCH_SLHDSA128S, 0, 32, &sample)) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(macs_wipe_their_state),
        cmocka_unit_test(hkdf_refuses_more_than_255_blocks),
        cmocka_unit_test(padding_holds_a_length_past_32_bits),
        cmocka_unit_test_prestate(slhdsa_reads_each_byte_once, &sample),
        cmocka_unit_test_prestate(slhdsa_refuses_after_a_failed_read, &sample),
        cmocka_unit_test(slhdsa_refuses_an_unknown_set),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sample_free(&sample);
    return failures;
}
