/* Short check-ins between the simulated device, under the `locked` hand-off, and the real server.
 */
#include <openssl/rand.h>

#include "lib/attest/short.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/chacha20.h"
#include "pqboot/app.h"
#include "pqboot/app_wake.h"
#include "tests/fleet/one_checkin.h"
#include "tests/ota/device.h"
#include "tests/ota/real_server.h"

#define SLOT (sim.device.shared.app_state.short_checkin)

/* The server's nonces decide each chain, and so its coins. These are the same in every run. */
static uint64_t server_random;
WRAP(RAND_bytes);
int __wrap_RAND_bytes(unsigned char *buf, int num) {
    for (int i = 0; i < num; i++) {
        buf[i] = (uint8_t)nor_random(&server_random);
    }
    return 1;
}

static void wake_as(pqb_cause cause) {
    restart(cause);
    assert_int_equal(sim_run(answer_mailbox, NULL), PQB_OK);
}

static void wake(void) {
    wake_as(PQB_CAUSE_WAKE);
}

static pqb_err check_in(void) {
    wire_reset(server_answer);
    return check_in_over(&wire_link, (pqb_coap_settings)PQB_COAP_DEFAULTS);
}

/* The step that lies so many beyond the device's next. Its chain starts with its key. */
static pqb_chain_step step_ahead(uint32_t count) {
    static const uint8_t zeros[PQB_CHACHA20_NONCE_SIZE];
    pqb_chain_step step;
    memcpy(step.next, sim_retained(PQB_RETAINED_CHECKIN), sizeof step.next);
    for (uint32_t i = 0; i <= count; i++) {
        const pqb_chain_step before = step;
        memset(&step, 0, sizeof step);
        pqb_chacha20(before.next, zeros, 1, (uint8_t *)&step, sizeof step);
    }
    return step;
}

/* Makes full check-ins until the coins allow this many short ones. */
static void begin_chain(uint32_t length) {
    for (bool allows = false; !allows;) {
        SLOT.state = PQB_SHORT_NONE;
        const pqb_err result = check_in();
        assert_true(result == PQB_OK || (sim.inputs.tamper && result == PQB_ERR_CHECKIN_NONE));
        allows = true;
        for (uint32_t i = 0; i < length; i++) {
            allows = allows && step_ahead(i).coin % PQB_CHAIN_ODDS != 0;
        }
    }
    server.fulls = 0;
}

static int set_up(void **state) {
    (void)state;
    sim_seed(1);
    server_random = 1;
    start_services();
    server_begin();
    begin_chain(16);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    server_end();
    return 0;
}

static void expect_short(uint32_t expected_restarts) {
    assert_int_equal(check_in(), PQB_OK);
    assert_int_equal(wire.sent_count, 1);
    assert_int_equal(server.outcome, OUTCOME_ACCEPTED);
    assert_int_equal(restarts, expected_restarts);
}

static void expect_full(uint32_t shorts_before) {
    server.fulls = server.shorts = 0;
    assert_int_equal(check_in(), PQB_OK);
    assert_int_equal(server.fulls, 1);
    assert_int_equal(server.shorts, shorts_before);
}

static void lose_one(void) {
    wire_reset(NULL);
    assert_int_equal(check_in_over(&wire_link, (pqb_coap_settings)PQB_COAP_DEFAULTS),
                     PQB_ERR_COAP_TIMEOUT);
    assert_int_equal(wire_sent(0).payload.size, PQB_SHORT_SIZE);
}

static void report_threat(pqb_threat level) {
    assert_int_equal(sim_report_threat(level), SIM_RESET);
    wake_as(PQB_CAUSE_SOFTWARE);
}

TEST(it_takes_one_datagram_and_no_restart_or_write_and_the_fleet_shows_it) {
    const uint32_t operations = sim.operations;
    sim.inputs.battery = 47;
    sim.inputs.threat = PQB_THREAT_ELEVATED;
    wake();
    expect_short(0);
    const device_report report = server_report();
    assert_true(report.seen == server.now && report.battery == 40 && report.failed == 0);
    assert_true(report.mode == STATUS.mode && report.threat == PQB_THREAT_ELEVATED);
    assert_int_equal(report.alarm, 0);
    wake();
    expect_short(0);
    assert_int_equal(sim.operations, operations);
}

TEST(a_request_waits_through_wakes_and_is_replaced_if_the_device_changes) {
    for (int i = 0; i < 2 * PQB_CHAIN_WINDOW; i++) {
        sim.inputs.battery = i % 2 == 0 ? 100 : 80;
        wake();
    }
    sim.inputs.battery = 100;
    wake();
    expect_short(0);
    wake();
    report_threat(PQB_THREAT_HIGH);
    expect_short(1);
    assert_true(server_report().alarm != 0 && server_report().threat == PQB_THREAT_HIGH);
    expect_short(1);
}

TEST(a_change_while_the_application_sleeps_on_its_new_request_causes_no_full_check_in) {
    const pqb_coap client = {.link = &wire_link, .settings = PQB_COAP_DEFAULTS};
    assert_int_equal(sim_run(run_application, &client), SIM_RESET);
    wake_as(PQB_CAUSE_SOFTWARE);
    sim.inputs.battery = 50;
    wake();
    expect_short(1);
    assert_int_equal(server_report().battery, 50);
}

TEST(an_order_is_taken_at_the_next_boot_and_only_once) {
    server_order_threat(PQB_THREAT_HIGH);
    wake();
    expect_short(0);
    assert_int_equal(SIM_STATE->threat, PQB_THREAT_LOW);
    wake();
    assert_int_equal(STATUS.threat, PQB_THREAT_HIGH);

    server_order_threat(PQB_THREAT_LOW);
    expect_short(0);
    const pqb_short_slot lowering = SLOT;
    wake();
    assert_int_equal(STATUS.threat, PQB_THREAT_LOW);
    assert_int_equal(server_report().alarm, 0);
    report_threat(PQB_THREAT_HIGH);
    expect_short(1);
    SLOT = lowering;
    wake();
    assert_int_equal(STATUS.threat, PQB_THREAT_HIGH);
}

static pqb_err sleep_into_wake_program(const void *nothing) {
    (void)nothing;
    pqb_app_sleep_into_wake_program(0);
    return PQB_OK;
}

TEST(no_wake_program_runs_while_a_new_threat_level_waits) {
    wake();
    expect_short(0);
    assert_int_equal(sim_run(sleep_into_wake_program, NULL), SIM_RESET);
    assert_int_equal(sim.device.shared.app_state.wake, PQB_WAKE_REQUEST);
    server_order_threat(PQB_THREAT_HIGH);
    wake();
    expect_short(0);
    assert_int_equal(sim_run(sleep_into_wake_program, NULL), SIM_RESET);
    assert_int_not_equal(sim.device.shared.app_state.wake, PQB_WAKE_REQUEST);
}

static void await_lowering(void) {
    report_threat(PQB_THREAT_HIGH);
    expect_short(0);
    wake();
    server_order_threat(PQB_THREAT_LOW);
    expect_short(0);
}

TEST(a_raise_voids_the_level_of_an_order_that_waits) {
    await_lowering();
    report_threat(PQB_THREAT_ELEVATED);
    assert_true(SIM_STATE->threat == PQB_THREAT_HIGH && SIM_STATE->raised);
    expect_short(0);
}

TEST(the_application_can_change_no_bit_of_an_order) {
    await_lowering();
    sim_device waiting = {0};
    sim_save(&waiting);
    for (size_t at = 0; at < offsetof(pqb_short_response, tag); at++) {
        const bool is_own = at >= PQB_SHORT_NONCE_SIZE && at < PQB_SHORT_NONCE_SIZE + 2;
        sim_restore(&waiting);
        SLOT.exchange.message[at] ^= 1;
        wake();
        assert_int_equal(STATUS.threat, is_own ? PQB_THREAT_LOW : PQB_THREAT_HIGH);
    }
    nor_free(&waiting.flash);
}

TEST(three_unanswered_end_the_chain_whatever_alarms_come_between) {
    for (uint32_t lost = 0; lost < 2; lost++) {
        wake();
        report_threat(lost == 0 ? PQB_THREAT_ELEVATED : PQB_THREAT_HIGH);
        lose_one();
    }
    wake();
    sim.inputs.battery = 50;
    wake();
    expect_short(1);
    for (uint32_t lost = 0; lost < PQB_CHAIN_UNANSWERED; lost++) {
        wake();
        lose_one();
    }
    wake();
    expect_full(0);
}

TEST(a_tamper_input_that_stays_active_causes_no_full_check_in) {
    sim.inputs.tamper = true;
    wake();
    begin_chain(8);
    for (int i = 0; i < 2 * PQB_CHAIN_UNANSWERED; i++) {
        wake();
        expect_short(0);
    }
    assert_true(server_report().alarm != 0 && SIM_STATE->raised);
}

TEST(a_power_cut_a_trial_its_end_and_a_rejection_each_cost_one_full_check_in) {
    wake_as(PQB_CAUSE_POWER_ON);
    expect_full(0);
    begin_chain(2);
    wake();
    expect_drop(IMAGE(.version = 2, .counter = 2, .keys = 1), PQB_ERR_IMAGE_HYBRID);
    wake();
    expect_full(0);
    install(V2);
    wake();
    expect_full(0);
    begin_chain(2);
    wake();
    assert_int_equal(sim_confirm(), PQB_OK);
    wake_as(PQB_CAUSE_SOFTWARE);
    expect_full(0);
    assert_false(server_report().trial);
}

static void publish(release_state state) {
    fleet *self = &server.judge.fleet;
    fleet_release release = {.id = 1,
                             .holds = {.image = {2}, .version = INT64_MAX, .counter = 2},
                             .share = WHOLE_SHARE,
                             .state = state};
    assert_true(fleet_begin_change(self) &&
                fleet_end_change(self, self->release_count == 0 ? release_insert(self, &release, V2)
                                                                : release_save(self, &release)));
}

TEST(the_server_calls_for_a_full_one_only_when_its_offer_changes) {
    publish(RELEASE_OFFERED);
    wake();
    expect_full(1);
    const pqb_offer offered = offer;
    assert_int_equal(offered.size, V2.size);
    begin_chain(2);
    wake();
    expect_short(0);
    assert_memory_equal(&offer, &offered, sizeof offer);
    publish(RELEASE_WITHDRAWN);
    wake();
    expect_full(1);
    assert_int_equal(offer.size, 0);
}

TEST(no_changed_replayed_or_overtaken_request_is_accepted) {
    uint8_t withheld[PQB_SHORT_SIZE];
    wake();
    memcpy(withheld, SLOT.exchange.message, sizeof withheld);
    lose_one();
    wake();
    for (size_t at = 0; at < PQB_SHORT_SIZE; at++) {
        SLOT.exchange.message[at] ^= 1;
        assert_int_not_equal(server_post(SLOT.exchange.message), OUTCOME_ACCEPTED);
        SLOT.exchange.message[at] ^= 1;
    }
    expect_short(0);
    const device_report before = server_report();
    assert_int_equal(server_post(server.request), OUTCOME_UNREADABLE);
    assert_int_equal(server_post(withheld), OUTCOME_UNREADABLE);
    const device_report after = server_report();
    assert_memory_equal(&before, &after, sizeof after);
}

TEST(a_revoked_device_is_refused) {
    fleet *self = &server.judge.fleet;
    wake();
    expect_short(0);
    assert_true(fleet_begin_change(self) &&
                fleet_end_change(self, DB_RUN(self->db, "UPDATE devices SET revoked = 1")));
    wake();
    assert_int_equal(check_in(), PQB_ERR_CHECKIN_REFUSED);
    assert_int_equal(server.outcome, OUTCOME_REVOKED);
}

TEST(a_chain_outlives_the_server_but_not_a_restore) {
    server_back_up();
    server_restart();
    wake();
    expect_short(0);
    server_restore();
    assert_int_equal(server_post(server.request), OUTCOME_UNREADABLE);
    wake();
    expect_full(1);
}

static bool collect_row(void *context, const db_value *row) {
    buffer_append(context, row[0].bytes, row[0].size);
    return true;
}

TEST(the_database_holds_no_key_or_pseudonym_and_serves_no_other_server_key) {
    AUTO_BUFFER stored = {0};
    assert_true(DB_RUN(server.judge.fleet.db,
                       "SELECT chain FROM reports UNION ALL SELECT come FROM chain_moves",
                       .out_count = 1, .take = collect_row, .context = &stored));
    assert_null(memmem(stored.data, stored.size, sim_retained(PQB_RETAINED_CHECKIN), 8));
    for (uint32_t i = 0; i <= PQB_CHAIN_WINDOW; i++) {
        const pqb_chain_step step = step_ahead(i);
        for (size_t at = 0; at < offsetof(pqb_chain_step, coin); at += 8) {
            assert_null(memmem(stored.data, stored.size, (const uint8_t *)&step + at, 8));
        }
    }
    wake();
    AUTO_KEY_SET keys = {0};
    assert_true(key_set_generate(&keys, KEYS_SERVER, PQB_SLHDSA_128S, PQB_MLDSA_44));
    server.judge.keys[1] = server.judge.keys[0];
    server.judge.keys[0] =
        xwing_private_key(keys.key[KEY_SERVER_MLKEM], keys.key[KEY_SERVER_X25519]);
    assert_int_equal(server_post(SLOT.exchange.message), OUTCOME_UNREADABLE);
    server.judge.key_count = 2;
    expect_short(0);
}

static bool device_holds(const uint8_t key[PQB_CHAIN_KEY_SIZE]) {
    const nor_flash *flash = &sim.device.flash;
    return memmem(&sim.device, sizeof sim.device, key, 16) != NULL ||
           memmem(&ota, sizeof ota, key, 16) != NULL ||
           memmem(flash->bytes, flash->size, key, 16) != NULL;
}

TEST(a_stolen_device_holds_no_key_of_a_check_in_that_it_has_made) {
    uint8_t chain_key[PQB_CHAIN_KEY_SIZE];
    const pqb_chain_step step = step_ahead(0);
    memcpy(chain_key, sim_retained(PQB_RETAINED_CHECKIN), sizeof chain_key);
    wake();
    assert_true(device_holds(step.response_key) && device_holds(step.next));
    expect_short(0);
    assert_memory_equal(server.request, step.pseudonym, sizeof step.pseudonym);
    assert_false(device_holds(chain_key) || device_holds(step.request_key) ||
                 device_holds(step.response_key));
    sim.inputs.battery = 1; /* so that no new step overwrites it */
    wake();
    assert_false(device_holds(step.order_key));
}

/* Gives both ends the chain that has this number, and counts its steps before a coin ends it. */
static uint32_t plant_chain(uint32_t number) {
    chain_start start = {
        .keeper = {server.judge.suite, xwing_storage_secret(server.judge.keys[0])}};
    pqb_chain_step step;
    pqb_store_le32(start.key, number);
    pqb_chain_begin(&harness.service, start.key, &(pqb_response){0});
    assert_true(plant_chain_for(&server.judge.fleet, server.device, &start,
                                &(chain_basis){.image_known = 1, .bundle_known = 1}));
    memcpy(step.next, start.key, sizeof step.next);
    uint32_t count = 0;
    while (chain_derive_step(start.keeper.suite, step.next, &step) && step.coin % 64 != 0) {
        count++;
    }
    return count;
}

/* Counts the short check-ins until the next is to be full. */
static uint32_t live(bool is_troubled) {
    uint64_t random = 7;
    for (uint32_t count = 0;; count++) {
        sim.inputs.battery = is_troubled ? (uint8_t)(25 + nor_random(&random) % 76) : 100;
        sim.inputs.threat = is_troubled ? nor_random(&random) % PQB_THREAT_COUNT : PQB_THREAT_LOW;
        sim.inputs.tamper = is_troubled && count % 16 == 3;
        if (is_troubled && count % 8 == 5) {
            server_order_threat(nor_random(&random) % PQB_THREAT_COUNT);
        }
        wake();
        if (SLOT.state != PQB_SHORT_READY) {
            return count;
        }
        expect_short(0);
        assert_int_equal(wire.sent[0].size, 67);
    }
}

TEST(only_its_coin_ends_a_chain_whatever_the_device_goes_through) {
    uint32_t number = 0;
    uint32_t length = 0;
    while ((length = plant_chain(number)) < 30 || length > 60) {
        number++;
    }
    assert_int_equal(live(false), length);
    plant_chain(number);
    assert_int_equal(live(true), length);
}

TEST(full_check_ins_are_at_most_256_apart) {
    for (uint32_t number = 0; plant_chain(number) < 260;) {
        number++;
    }
    assert_int_equal(live(false), 255);
}

typedef struct {
    uint8_t bytes[PQB_SHORT_SIZE];
    bool was_accepted;
} recording;

static void record_sent(buffer *tape) {
    if (wire.sent_count == 0 || wire_sent(0).payload.size != PQB_SHORT_SIZE) {
        return;
    }
    recording made = {0};
    memcpy(made.bytes, wire_sent(0).payload.data, sizeof made.bytes);
    made.was_accepted = server.outcome == OUTCOME_ACCEPTED &&
                        memcmp(server.request, made.bytes, sizeof made.bytes) == 0;
    assert_null(memmem(tape->data, tape->size, made.bytes, 8));
    buffer_append(tape, &made, sizeof made);
}

static void replay_one(buffer *tape, uint64_t *random) {
    const size_t count = tape->size / sizeof(recording);
    recording *old = (recording *)tape->data + (count - 1 - nor_random(random) % 6 % count);
    const bool accepted = server_post(old->bytes) == OUTCOME_ACCEPTED;
    assert_false(accepted && old->was_accepted);
    old->was_accepted |= accepted;
}

static void meet_trouble(uint64_t *random) {
    switch (nor_random(random) % 24) {
    case 0:
        wake_as(PQB_CAUSE_POWER_ON);
        break;
    case 1:
        server_restart();
        break;
    case 2:
        server_back_up();
        break;
    case 3:
        server_restore();
        break;
    case 4:
        server_order_threat(nor_random(random) % PQB_THREAT_COUNT);
        break;
    case 5:
        sim.inputs.battery = (uint8_t)(25 + nor_random(random) % 76);
        wake();
        break;
    default:
        break;
    }
}

TEST(through_any_trouble_nothing_is_accepted_twice_and_one_fair_check_in_recovers) {
    AUTO_BUFFER tape = {0};
    uint64_t random = 15;
    buffer_extend(&tape, 0, sizeof(recording));
    server_back_up();
    for (uint32_t round = 0; round < 300; round++) {
        const uint32_t weather = round % 10 == 9 ? 0 : nor_random(&random) % 5;
        wake();
        meet_trouble(&random);
        wire_reset(weather == 1 ? NULL : server_answer);
        wire.lossy = weather == 2;
        wire.random = nor_random(&random);
        server.is_mute = weather == 3;
        const pqb_err result = check_in_over(&wire_link, (pqb_coap_settings)PQB_COAP_DEFAULTS);
        if (weather == 0) {
            assert_int_equal(result, PQB_OK);
            assert_int_equal(server_report().seen, server.now);
            assert_int_equal(server_report().battery, sim.inputs.battery / 10 * 10);
        }
        record_sent(&tape);
        meet_trouble(&random);
        replay_one(&tape, &random);
    }
    print_message("%u short check-ins and %u full ones arrived\n", server.shorts, server.fulls);
    assert_true(server.shorts > 100 && server.fulls > 20);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(it_takes_one_datagram_and_no_restart_or_write_and_the_fleet_shows_it),
        CASE(a_request_waits_through_wakes_and_is_replaced_if_the_device_changes),
        CASE(a_change_while_the_application_sleeps_on_its_new_request_causes_no_full_check_in),
        CASE(an_order_is_taken_at_the_next_boot_and_only_once),
        CASE(no_wake_program_runs_while_a_new_threat_level_waits),
        CASE(a_raise_voids_the_level_of_an_order_that_waits),
        CASE(the_application_can_change_no_bit_of_an_order),
        CASE(three_unanswered_end_the_chain_whatever_alarms_come_between),
        CASE(a_tamper_input_that_stays_active_causes_no_full_check_in),
        CASE(a_power_cut_a_trial_its_end_and_a_rejection_each_cost_one_full_check_in),
        CASE(the_server_calls_for_a_full_one_only_when_its_offer_changes),
        CASE(no_changed_replayed_or_overtaken_request_is_accepted),
        CASE(a_revoked_device_is_refused),
        CASE(a_chain_outlives_the_server_but_not_a_restore),
        CASE(the_database_holds_no_key_or_pseudonym_and_serves_no_other_server_key),
        CASE(a_stolen_device_holds_no_key_of_a_check_in_that_it_has_made),
        CASE(only_its_coin_ends_a_chain_whatever_the_device_goes_through),
        CASE(full_check_ins_are_at_most_256_apart),
        CASE(through_any_trouble_nothing_is_accepted_twice_and_one_fair_check_in_recovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
