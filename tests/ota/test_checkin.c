/* The check-in's steps, and their randomness, on a simulated device that has no entropy. */
#include <string.h>

#include "tests/attest/mock_server.h"
#include "tests/ota/device.h"
#include "tests/ota/wire.h"

/* Its nonce never changes, so that only the device can make one check-in differ from the next. */
static void serve_check_in(const pqb_coap_message *request) {
    static uint8_t body[PQB_CHECKIN_SIZE];
    static mock_exchange exchange;
    const pqb_response answer = {.format_version = PQB_CHECKIN_VERSION,
                                 .accepted = 1,
                                 .threat = PQB_THREAT_UNCHANGED,
                                 .offer = {.size = 77}};
    pqb_coap_message response = wire_response(request, PQB_COAP_SUCCESS + 4);
    response.block1 = request->block1;
    if (request->code == PQB_COAP_GET) {
        response.payload = (pqb_coap_bytes){NONCE.data, PQB_CHECKIN_NONCE_SIZE};
    } else {
        memcpy(body + request->block1.offset, request->payload.data, request->payload.size);
    }
    if (request->code == PQB_COAP_POST && !request->block1.more) {
        assert_true(mock_serve(product_keys(0), (span){body, sizeof body}, &answer, &exchange));
        response.payload = (pqb_coap_bytes){exchange.response, sizeof exchange.response};
    }
    wire_deliver(&response, 0);
}

static pqb_err check_in(void (*server)(const pqb_coap_message *request)) {
    wire_reset(server);
    return check_in_over(&wire_link, (pqb_coap_settings)PQB_COAP_DEFAULTS);
}

TEST(a_check_in_restarts_for_a_seed_only_after_a_power_on) {
    start_services();
    assert_int_equal(check_in(serve_check_in), PQB_OK);
    assert_int_equal(offer.size, 77);
    assert_int_equal(restarts, 3);
    assert_int_equal(wire.renewals, 2);

    const uint32_t operations = sim.operations;
    restart(PQB_CAUSE_WAKE);
    assert_int_equal(check_in(serve_check_in), PQB_OK);
    assert_int_equal(restarts, 2);
    expect_quiet_boot(PQB_CAUSE_POWER_ON, V1);
    assert_int_equal(sim.operations, operations);
}

TEST(a_low_battery_postpones_it_without_a_restart_or_a_datagram) {
    start_services();
    sim.inputs.battery = 1;
    restart(PQB_CAUSE_POWER_ON);
    assert_int_equal(check_in(serve_check_in), PQB_ERR_CHECKIN_POSTPONED);
    assert_int_equal(restarts + wire.sent_count, 0);
}

TEST(a_failed_check_in_offers_nothing_and_the_next_starts_afresh) {
    start_services();
    offer.size = 1;
    assert_int_equal(check_in(NULL), PQB_ERR_COAP_TIMEOUT);
    assert_int_equal(offer.size, 0);
    assert_false(pqb_ota_is_checking_in(pqb_app_place()));
    assert_int_equal(check_in(serve_check_in), PQB_OK);
}

TEST(an_answer_that_never_comes_is_not_asked_for_again) {
    const pqb_coap client = {.link = &wire_link, .settings = PQB_COAP_DEFAULTS};
    start_services();
    assert_int_equal(sim_run(run_application, &client), SIM_RESET);
    restart(PQB_CAUSE_SOFTWARE);
    assert_int_equal(sim_run(run_application, &client), PQB_ERR_CHECKIN_NONE);
}

static pqb_err download_offer(const void *nothing) {
    (void)nothing;
    wire_reset(NULL);
    return pqb_ota_download(&ota, &(pqb_offer){.size = 77, .blob = {1}}, 0);
}

TEST(a_dropped_release_is_fetched_again_if_the_server_still_offers_it) {
    start_services();
    assert_int_equal(check_in(serve_check_in), PQB_OK);
    ota.place->staged[0] = 1;
    assert_int_equal(check_in(serve_check_in), PQB_OK);
    assert_int_equal(sim_run(download_offer, NULL), PQB_ERR_DOWNLOAD_STAGED);

    expect_drop(IMAGE(.version = 2, .counter = 2, .keys = 1), PQB_ERR_IMAGE_HYBRID);
    restart(PQB_CAUSE_WAKE);
    assert_int_equal(sim_run(download_offer, NULL), PQB_ERR_DOWNLOAD_STAGED);
    assert_int_equal(check_in(serve_check_in), PQB_OK);
    assert_int_equal(sim_run(download_offer, NULL), PQB_ERR_COAP_TIMEOUT);
}

static void expect_new_tokens(buffer *seen) {
    for (uint32_t i = 0; i < wire.sent_count; i++) {
        const pqb_coap_bytes token = wire_sent(i).token;
        assert_null(memmem(seen->data, seen->size, token.data, token.size));
        buffer_append(seen, token.data, token.size);
    }
}

TEST(no_token_repeats_across_wakes_and_power_cuts) {
    AUTO_BUFFER seen = {0};
    uint32_t cuts = 0;
    buffer_extend(&seen, 0, 8);
    start_services();
    for (uint32_t round = 0; round < 24; round++) {
        if (round % 3 == 1) {
            sim_cut_power(1, round % 2 == 0);
        }
        const pqb_err result = check_in(serve_check_in);
        assert_true(result == PQB_OK || result == SIM_POWER_CUT);
        cuts += result == SIM_POWER_CUT;
        expect_new_tokens(&seen);
        restart(round % 3 == 2 ? PQB_CAUSE_WAKE : PQB_CAUSE_POWER_ON);
    }
    assert_int_equal(cuts, 8);
}

/* Such a device has no counter yet, and would start the same one after each loss of its journal. */
TEST(a_first_seed_begins_an_era_and_differs_between_devices) {
    uint8_t seeds[2][PQB_SEED_SIZE];
    for (size_t i = 0; i < 2; i++) {
        start_services();
        assert_int_equal(SIM_STATE->services.era, 0);
        assert_int_equal(serve(PQB_REQUEST_SEED, 0, (span){NONCE.data, 0}), PQB_OK);
        assert_int_not_equal(SIM_STATE->services.era, 0);
        assert_int_equal(harness.answer.size, PQB_SEED_SIZE);
        memcpy(seeds[i], harness.answer.data, PQB_SEED_SIZE);
    }
    assert_memory_not_equal(seeds[0], seeds[1], PQB_SEED_SIZE);
    expect_trusted(V1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_check_in_restarts_for_a_seed_only_after_a_power_on),
        cmocka_unit_test(a_low_battery_postpones_it_without_a_restart_or_a_datagram),
        cmocka_unit_test(a_failed_check_in_offers_nothing_and_the_next_starts_afresh),
        cmocka_unit_test(an_answer_that_never_comes_is_not_asked_for_again),
        cmocka_unit_test(a_dropped_release_is_fetched_again_if_the_server_still_offers_it),
        cmocka_unit_test(no_token_repeats_across_wakes_and_power_cuts),
        cmocka_unit_test(a_first_seed_begins_an_era_and_differs_between_devices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
