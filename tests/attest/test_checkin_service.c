/* The device's half of the check-in, against a server made of OpenSSL. */
#include <string.h>

#include "lib/crypto/bytes.h"
#include "pqboot/app_service.h"
#include "tests/attest/fixture.h"
#include "tests/attest/mock_server.h"

static const pqb_offer offer = {.size = 5000, .version = {.major = 2}, .blob = {1}, .key = {2}};

/* Seals a check-in, which the server answers with this response. */
static mock_exchange check_in_for(pqb_response response) {
    mock_exchange exchange;
    assert_int_equal(serve(PQB_REQUEST_CHECKIN_SEAL, 0, NONCE), PQB_OK);
    assert_true(mock_serve(product_keys(0), harness.answer, &response, &exchange));
    return exchange;
}

static mock_exchange check_in(uint8_t threat) {
    return check_in_for((pqb_response){PQB_CHECKIN_VERSION, 1, threat, .offer = offer});
}

static pqb_err open_response(const mock_exchange *exchange) {
    return serve(PQB_REQUEST_CHECKIN_OPEN, 0, (span){exchange->response, PQB_RESPONSE_SIZE});
}

static void expect_no_change(const mock_exchange *exchange, pqb_err reason) {
    const pqb_state before = *SIM_STATE;
    const uint32_t operations = sim.operations;
    assert_int_equal(open_response(exchange), reason);
    assert_true(harness.answer.size == 0 && sim.operations == operations);
    assert_memory_equal(harness.buffer, exchange->response, PQB_RESPONSE_SIZE);
    assert_memory_equal(SIM_STATE, &before, sizeof before);
}

static void report(pqb_threat level) {
    assert_int_equal(serve(PQB_REQUEST_REPORT_THREAT, level, NONCE), PQB_OK);
}

static void start_at_high(void) {
    start_services();
    report(PQB_THREAT_HIGH);
}

TEST(the_server_finds_trusted_evidence_and_then_zeros) {
    start_services();
    const mock_exchange exchange = check_in(PQB_THREAT_UNCHANGED);
    const size_t size = pqb_load_le16(exchange.plain);
    const expectation expected = expecting(V1);
    evidence token;
    assert_true(evidence_parse((span){exchange.plain + 2, size}, &token));
    assert_int_equal(evidence_appraise(&token, &expected), 0);
    assert_true(pqb_all(exchange.plain + 2 + size, 0, sizeof exchange.plain - 2 - size));
    assert_null(memmem(harness.buffer, sizeof harness.buffer, token.claims.id, 8));
}

TEST(a_response_sets_the_threat_level_and_gives_the_offer) {
    static const uint8_t sent[] = {PQB_THREAT_HIGH, PQB_THREAT_UNCHANGED, PQB_THREAT_LOW};
    static const uint8_t stored[] = {PQB_THREAT_HIGH, PQB_THREAT_HIGH, PQB_THREAT_LOW};
    start_services();
    for (size_t i = 0; i < COUNT_OF(sent); i++) {
        const mock_exchange exchange = check_in(sent[i]);
        restart(PQB_CAUSE_WAKE);
        assert_int_equal(open_response(&exchange), PQB_OK);
        assert_int_equal(harness.answer.size, sizeof offer);
        assert_memory_equal(harness.buffer, &offer, sizeof offer);
        assert_int_equal(sim.device.shared.status.threat, stored[i]);
        restart(PQB_CAUSE_POWER_ON);
        assert_int_equal(STATUS.stored_threat, stored[i]);
    }
}

TEST(a_false_response_changes_nothing_and_the_true_one_still_opens) {
    start_at_high();
    mock_exchange exchange = check_in(PQB_THREAT_LOW);
    for (size_t i = 0; i < PQB_RESPONSE_SIZE; i++) {
        exchange.response[i] ^= 1;
        expect_no_change(&exchange, PQB_ERR_CHECKIN_RESPONSE);
        exchange.response[i] ^= 1;
    }
    assert_int_equal(open_response(&exchange), PQB_OK);
}

TEST(a_replayed_response_changes_nothing) {
    start_services();
    const mock_exchange first = check_in(PQB_THREAT_LOW);
    assert_int_equal(open_response(&first), PQB_OK);
    expect_no_change(&first, PQB_ERR_CHECKIN_NONE);
    check_in(PQB_THREAT_LOW); /* with the same nonce and the same claims */
    expect_no_change(&first, PQB_ERR_CHECKIN_RESPONSE);
}

TEST(a_refusal_or_a_malformed_response_changes_nothing) {
    const pqb_response responses[] = {
        {PQB_CHECKIN_VERSION, 0, PQB_THREAT_LOW, .offer = offer},
        {PQB_CHECKIN_VERSION + 1, 1, PQB_THREAT_LOW, .offer = offer},
        {PQB_CHECKIN_VERSION, 1, PQB_THREAT_COUNT, .offer = offer},
    };
    start_at_high();
    for (size_t i = 0; i < COUNT_OF(responses); i++) {
        const mock_exchange exchange = check_in_for(responses[i]);
        expect_no_change(&exchange, PQB_ERR_CHECKIN_REFUSED);
    }
}

TEST(a_raise_cancels_the_response_even_at_a_level_already_stored) {
    start_at_high();
    mock_exchange exchange = check_in(PQB_THREAT_LOW);
    report(PQB_THREAT_ELEVATED);
    expect_no_change(&exchange, PQB_ERR_CHECKIN_NONE);

    exchange = check_in(PQB_THREAT_LOW);
    sim.inputs.tamper = true;
    restart(PQB_CAUSE_WAKE);
    expect_no_change(&exchange, PQB_ERR_CHECKIN_NONE);
}

static bool claims_a_raise(void) {
    return expect_trusted(V1).claims.raised;
}

static void answer_check_in(void) {
    const mock_exchange exchange = check_in(PQB_THREAT_UNCHANGED);
    assert_int_equal(open_response(&exchange), PQB_OK);
}

TEST(a_raise_to_the_stored_level_is_claimed_until_a_response_is_opened) {
    start_at_high();
    answer_check_in();
    report(PQB_THREAT_LOW);
    restart(PQB_CAUSE_POWER_ON);
    assert_false(claims_a_raise());

    sim.inputs.tamper = true;
    restart(PQB_CAUSE_WAKE);
    assert_int_equal(STATUS.last_failure, PQB_ERR_THREAT_TAMPER);
    expect_quiet_boot(PQB_CAUSE_WAKE, V1);
    sim.inputs.tamper = false;
    restart(PQB_CAUSE_POWER_ON);
    check_in(PQB_THREAT_UNCHANGED); /* whose response is lost */
    assert_true(claims_a_raise());
    answer_check_in();
    assert_false(claims_a_raise());
}

TEST(the_library_reports_a_stored_level_once_after_each_response) {
    start_at_high();
    answer_check_in();
    restart(PQB_CAUSE_WAKE);
    assert_int_equal(sim_report_threat(PQB_THREAT_LOW), PQB_OK);
    assert_int_equal(sim_report_threat(PQB_THREAT_ELEVATED), SIM_RESET);
    restart(PQB_CAUSE_SOFTWARE);
    assert_true(claims_a_raise());
    assert_int_equal(sim_report_threat(PQB_THREAT_HIGH), PQB_OK);
}

static pqb_err ask_seal(const void *nonce) {
    return pqb_app_ask_seal(nonce, PQB_CHECKIN_NONCE_SIZE);
}

TEST(the_library_restarts_for_a_stored_level_only_while_a_response_is_pending) {
    const pqb_response lower = {PQB_CHECKIN_VERSION, 1, PQB_THREAT_LOW, .offer = offer};
    mock_exchange exchange;
    pqb_answer answer;
    start_at_high();
    assert_int_equal(sim_report_threat(PQB_THREAT_HIGH), PQB_OK);
    assert_int_equal(sim_run(ask_seal, NONCE.data), SIM_RESET);
    restart(PQB_CAUSE_SOFTWARE);
    pqb_service_answer_mailbox(&harness.service);
    assert_int_equal(pqb_app_collect(&answer), PQB_REQUEST_CHECKIN_SEAL);
    assert_int_equal(pqb_app_answer_waiting(), PQB_REQUEST_NONE);
    assert_true(mock_serve(product_keys(0), (span){answer.data, answer.size}, &lower, &exchange));

    assert_int_equal(sim_report_threat(PQB_THREAT_HIGH), SIM_RESET);
    restart(PQB_CAUSE_SOFTWARE);
    expect_no_change(&exchange, PQB_ERR_CHECKIN_NONE);
    assert_int_equal(sim_report_threat(PQB_THREAT_HIGH), PQB_OK);
}

TEST(a_power_on_a_new_bundle_or_changed_retention_ram_ends_the_wait) {
    start_at_high();
    mock_exchange exchange = check_in(PQB_THREAT_LOW);
    *sim_retained(PQB_RETAINED_CHECKIN) ^= 1;
    expect_no_change(&exchange, PQB_ERR_CHECKIN_NONE);

    exchange = check_in(PQB_THREAT_LOW);
    restart(PQB_CAUSE_POWER_ON);
    expect_no_change(&exchange, PQB_ERR_CHECKIN_NONE);

    exchange = check_in(PQB_THREAT_LOW);
    uint8_t waiting[PQB_RETAINED_CHECKIN_SIZE + PQB_DERIVED_SIZE];
    memcpy(waiting, sim_retained(PQB_RETAINED_CHECKIN), sizeof waiting);
    install(PAPER_FILE);
    expect_no_change(&exchange, PQB_ERR_CHECKIN_NONE);
    /* Even if the RAM is put back. */
    memcpy(sim_retained(PQB_RETAINED_CHECKIN), waiting, sizeof waiting);
    expect_no_change(&exchange, PQB_ERR_CHECKIN_NONE);
}

TEST(a_level_from_the_server_outlives_the_bundle_on_trial) {
    start_services();
    install(PAPER_FILE);
    const mock_exchange exchange = check_in(PQB_THREAT_HIGH);
    assert_int_equal(open_response(&exchange), PQB_OK);
    assert_int_equal(sim_confirm(), PQB_OK);
    restart(PQB_CAUSE_SOFTWARE);
    assert_true(STATUS.update == PQB_UPDATE_CONFIRMED && STATUS.threat == PQB_THREAT_HIGH);
}

TEST(a_low_battery_postpones_the_check_in) {
    start_services();
    sim.inputs.battery = sim.boot.store.bundle.head.policy.checkin_battery;
    restart(PQB_CAUSE_WAKE);
    check_in(PQB_THREAT_UNCHANGED);
    sim.inputs.battery--;
    restart(PQB_CAUSE_WAKE);
    assert_int_equal(serve(PQB_REQUEST_CHECKIN_SEAL, 0, NONCE), PQB_ERR_CHECKIN_POSTPONED);
    assert_int_equal(sim_run(ask_seal, NONCE.data), PQB_ERR_CHECKIN_POSTPONED);
}

TEST(nothing_is_sealed_to_a_changed_server_key) {
    start_services();
    const pqb_bundle_head *head = &sim.boot.store.bundle.head;
    damage(SIM_LAYOUT->bundles[0], pqb_bundle_offset(head, PQB_BUNDLE_SIGNATURE) - 2);
    assert_int_equal(serve(PQB_REQUEST_CHECKIN_SEAL, 0, NONCE), PQB_ERR_BUNDLE_CHANGED);
    assert_true(pqb_all(harness.buffer + NONCE.size, 0, sizeof harness.buffer - NONCE.size));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_server_finds_trusted_evidence_and_then_zeros),
        cmocka_unit_test(a_response_sets_the_threat_level_and_gives_the_offer),
        cmocka_unit_test(a_false_response_changes_nothing_and_the_true_one_still_opens),
        cmocka_unit_test(a_replayed_response_changes_nothing),
        cmocka_unit_test(a_refusal_or_a_malformed_response_changes_nothing),
        cmocka_unit_test(a_raise_cancels_the_response_even_at_a_level_already_stored),
        cmocka_unit_test(a_raise_to_the_stored_level_is_claimed_until_a_response_is_opened),
        cmocka_unit_test(the_library_reports_a_stored_level_once_after_each_response),
        cmocka_unit_test(the_library_restarts_for_a_stored_level_only_while_a_response_is_pending),
        cmocka_unit_test(a_power_on_a_new_bundle_or_changed_retention_ram_ends_the_wait),
        cmocka_unit_test(a_level_from_the_server_outlives_the_bundle_on_trial),
        cmocka_unit_test(a_low_battery_postpones_the_check_in),
        cmocka_unit_test(nothing_is_sealed_to_a_changed_server_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
