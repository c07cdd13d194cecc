/* Each way in which evidence must fail its appraisal, under both hand-offs. */
#include <string.h>

#include "lib/store/edit.h"
#include "tests/attest/fixture.h"

static pqb_handoff handoff;

static void expect_failure(const expectation *expected, evidence_check check) {
    const evidence token = challenge(PQB_MEASURE_AT_BOOT);
    assert_int_equal(evidence_appraise(&token, expected), 1U << check);
}

static int start_device(__attribute__((unused)) void **state) {
    start();
    hand_off(handoff);
    return 0;
}

static unsigned appraise_bytes(span bytes, const expectation *expected) {
    evidence token;
    return evidence_parse(bytes, &token) ? evidence_appraise(&token, expected) : 1U << CHECK_FORMAT;
}

TEST(a_replayed_token_fails) {
    expectation expected = expecting(V1);
    expected.nonce.data = (const uint8_t *)"a nonce that has thirty-two bytE";
    expect_failure(&expected, CHECK_NONCE);
    expected.nonce = (span){NONCE.data, NONCE.size - 1};
    expect_failure(&expected, CHECK_NONCE);
    assert_false(appraisal_is_authentic(1U << CHECK_NONCE));
}

TEST(a_token_of_another_device_fails) {
    const expectation expected = expecting(V1);
    start_device(NULL);
    expect_failure(&expected, CHECK_SIGNATURE);
    /* Even if it claims the right id. */
    memcpy(pqb_store_edit(&sim.boot.store)->services.id, expected.identity->id, PQB_DEVICE_ID_SIZE);
    expect_failure(&expected, CHECK_SIGNATURE);
}

TEST(a_device_cannot_sign_for_another_id) {
    const expectation expected = expecting(V1);
    expect_trusted(V1);
    pqb_store_edit(&sim.boot.store)->services.id[0] ^= 1;
    expect_failure(&expected, CHECK_SIGNATURE);
}

TEST(any_changed_byte_or_length_fails) {
    const expectation expected = expecting(V1);
    expect_trusted(V1);
    const size_t size = harness.answer.size;
    for (size_t i = 0; i < size; i++) {
        const uint8_t change = (uint8_t)(1U << (i + handoff) % 8);
        harness.buffer[i] ^= change;
        assert_false(appraisal_is_authentic(appraise_bytes(harness.answer, &expected)));
        harness.buffer[i] ^= change;
        assert_int_equal(appraise_bytes((span){harness.buffer, i}, &expected), 1U << CHECK_FORMAT);
    }
    assert_int_equal(appraise_bytes((span){harness.buffer, size + 1}, &expected),
                     1U << CHECK_FORMAT);
}

/* The sanitizers watch the parser read lengths and counts of every kind, up to 2^64 - 1. */
TEST(huge_lengths_are_refused_at_once) {
    const size_t end = (size_t)(expect_trusted(V1).message.signature - harness.buffer);
    for (size_t i = 0; i < end; i++) {
        for (unsigned type = 0; type < 8; type++) {
            AUTO_BUFFER bytes = {0};
            evidence token;
            buffer_append(&bytes, harness.buffer, harness.answer.size);
            memset(bytes.data + i, 0xFF, 9);
            bytes.data[i] = (uint8_t)(type << 5 | 27);
            assert_true(!evidence_parse(span_of(&bytes), &token) ||
                        token.claims.pmp.count <= PQB_PMP_ENTRIES);
        }
    }
}

TEST(an_unknown_measurement_fails) {
    expectation expected = expecting(V2);
    expect_failure(&expected, CHECK_MEASUREMENT);
    expected.image = NULL;
    expect_failure(&expected, CHECK_MEASUREMENT);
    assert_true(appraisal_is_authentic(1U << CHECK_MEASUREMENT));
}

TEST(a_fresh_measurement_sees_an_image_changed_since_the_boot) {
    expectation expected = expecting(V1);
    expected.fresh = true;
    expect_failure(&expected, CHECK_FRESH);
    evidence token = challenge(PQB_MEASURE_FRESH);
    assert_int_equal(evidence_appraise(&token, &expected), 0);
    damage(SIM_LAYOUT->primary, 100);
    token = challenge(PQB_MEASURE_FRESH);
    assert_int_equal(evidence_appraise(&token, &expected), 1U << CHECK_MEASUREMENT);
}

TEST(any_other_pmp_layout_fails) {
    const expectation expected = expecting(V1);
    for (size_t i = 0; i < PQB_PMP_ENTRIES; i++) {
        hand_off(handoff);
        harness.pmp.config[i] ^= i % 2 ? PQB_PMP_LOCKED : PQB_ACCESS_WRITE;
        expect_failure(&expected, CHECK_PMP);
        hand_off(handoff);
        harness.pmp.address[i] ^= (uintptr_t)1 << (i % 2 ? 0 : 8 * sizeof(uintptr_t) - 1);
        expect_failure(&expected, CHECK_PMP);
    }
    harness.pmp.count = 0;
    expect_failure(&expected, CHECK_PMP);
}

TEST(another_hand_off_fails) {
    const expectation expected = expecting(V1);
    hand_off(handoff == PQB_HANDOFF_LOCKED ? PQB_HANDOFF_MONITOR : PQB_HANDOFF_LOCKED);
    expect_failure(&expected, CHECK_HANDOFF);
}

TEST(an_unknown_bundle_or_a_low_epoch_or_counter_fails) {
    expectation expected = expecting(V1);
    expected.least_epoch = expected.least_counter = 1;
    expected.bundle_known = false;
    expect_failure(&expected, CHECK_BUNDLE);
    expected.bundle_known = true;
    expected.least_epoch = 2;
    expect_failure(&expected, CHECK_EPOCH);
    expected.least_counter = 2;
    const evidence token = challenge(PQB_MEASURE_AT_BOOT);
    const unsigned failed = evidence_appraise(&token, &expected);
    assert_int_equal(failed, 1U << CHECK_EPOCH | 1U << CHECK_COUNTER);
    assert_string_equal(appraisal_reason(failed), "epoch");

    expected = expecting(V1);
    pqb_store_edit(&sim.boot.store)->counter = 2;
    expect_failure(&expected, CHECK_COUNTER);
    assert_int_equal(error_recorded(), ERROR_NONE);
}

#define ON_A_DEVICE(name) cmocka_unit_test_setup(name, start_device)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_A_DEVICE(a_replayed_token_fails),
        ON_A_DEVICE(a_token_of_another_device_fails),
        ON_A_DEVICE(a_device_cannot_sign_for_another_id),
        ON_A_DEVICE(any_changed_byte_or_length_fails),
        ON_A_DEVICE(huge_lengths_are_refused_at_once),
        ON_A_DEVICE(an_unknown_measurement_fails),
        ON_A_DEVICE(a_fresh_measurement_sees_an_image_changed_since_the_boot),
        ON_A_DEVICE(any_other_pmp_layout_fails),
        ON_A_DEVICE(another_hand_off_fails),
        ON_A_DEVICE(an_unknown_bundle_or_a_low_epoch_or_counter_fails),
    };
    int failed = 0;
    for (handoff = 0; handoff < PQB_HANDOFF_COUNT; handoff++) {
        failed += cmocka_run_group_tests_name(handoff_name(handoff), tests, NULL, NULL);
    }
    return failed;
}
