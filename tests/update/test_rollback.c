/* What may lower the security counter, and what may not. */
#include <string.h>

#include "tests/sim/steps.h"

#define PAPER_BUNDLE BUNDLE(.epoch = 2, .paper = 1)
#define OLD_WITH(inside) IMAGE(.version = 1, .counter = 1, .bundle = (inside))

static void start_on_v2(void) {
    start();
    update(V2);
}

static void lose_journal(void) {
    nor_replace(&sim.device.flash, SIM_LAYOUT->journal, "", 0);
    assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_ERR_JOURNAL_EMPTY);
}

TEST(a_newer_bundle_with_the_same_keys_admits_no_older_image) {
    start_on_v2();
    expect_drop(OLD_WITH(PAPER_BUNDLE), PQB_ERR_IMAGE_COUNTER);
    expect_drop(OLD_WITH(BUNDLE(.epoch = 0, .spare = 1)), PQB_ERR_IMAGE_COUNTER);
    update(PAPER_FILE);
    assert_int_equal(STATUS.counter, 2);
}

TEST(an_older_image_that_is_planted_during_that_bundles_trial_is_refused) {
    start_on_v2();
    install(PAPER_FILE);
    nor_replace(&sim.device.flash, SIM_LAYOUT->primary, V1.data, V1.size);
    assert_int_equal(sim_boot(PQB_CAUSE_WAKE), PQB_ERR_IMAGE_COUNTER);
}

TEST(damage_to_the_stored_keys_does_not_pass_for_a_change_of_keys) {
    const size_t places[] = {offsetof(pqb_bundle_head, ed25519_key), sizeof(pqb_bundle_head)};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        start_on_v2();
        damage(SIM_LAYOUT->bundles[0], places[i]);
        assert_int_equal(accept_upload(OLD_WITH(PAPER_BUNDLE)), PQB_ERR_IMAGE_COUNTER);
    }
}

static void digest_keys(span bytes, uint8_t keys[PQB_KEYS_DIGEST_SIZE]) {
    const pqb_source source = pqb_source_memory(bytes.data, (uint32_t)bytes.size);
    pqb_bundle bundle;
    uint8_t digest[32];
    assert_int_equal(pqb_bundle_open(&bundle, &source), PQB_OK);
    assert_int_equal(pqb_bundle_digest_keys(&bundle, digest, keys), PQB_OK);
}

TEST(each_image_key_counts_as_a_change_and_nothing_else_does) {
    const pqb_bundle_head *head = (const pqb_bundle_head *)FIRST_BUNDLE.data;
    const size_t server_key = pqb_bundle_offset(head, PQB_BUNDLE_SERVER_KEY);
    const struct {
        size_t offset;
        bool changes;
    } places[] = {{offsetof(pqb_bundle_head, counter), false},
                  {offsetof(pqb_bundle_head, ed25519_key), true},
                  {sizeof *head, true},
                  {server_key - 1, true},
                  {server_key, false}};
    uint8_t keys[2][PQB_KEYS_DIGEST_SIZE];
    digest_keys(FIRST_BUNDLE, keys[0]);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        AUTO_BUFFER other = {0};
        buffer_append(&other, FIRST_BUNDLE.data, FIRST_BUNDLE.size);
        other.data[places[i].offset] ^= 1;
        digest_keys(span_of(&other), keys[1]);
        assert_int_equal(memcmp(keys[0], keys[1], sizeof keys[0]) != 0, places[i].changes);
    }
}

TEST(the_first_bootloaders_let_any_newer_bundle_lower_the_counter) {
    start_on_v2();
    sim.rules = pqb_rules_of((pqb_version){0, 1, 0, 0});
    expect_drop(V1, PQB_ERR_IMAGE_COUNTER);
    update(OLD_WITH(PAPER_BUNDLE));
    assert_int_equal(STATUS.counter, 1);
}

TEST(an_erased_journal_lets_no_older_image_in) {
    start_on_v2();
    lose_journal();
    assert_int_equal(accept_upload(OLD_WITH(FIRST_BUNDLE)), PQB_ERR_IMAGE_COUNTER);
    assert_int_equal(accept_upload(OLD_WITH(PAPER_BUNDLE)), PQB_ERR_IMAGE_COUNTER);
    assert_int_equal(accept_upload(BUNDLE_FILE(.epoch = 1)), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, V2);
    assert_int_equal(STATUS.counter, 2);
}

TEST(a_flash_that_is_rewound_to_before_an_update_boots_nothing) {
    nor_flash before = {0};
    start();
    nor_copy(&before, &sim.device.flash);
    update(V2);
    nor_copy(&sim.device.flash, &before);
    nor_free(&before);
    expect_refusal(PQB_ERR_JOURNAL_REPLAYED);
    assert_int_equal(accept_upload(OLD_WITH(FIRST_BUNDLE)), PQB_ERR_IMAGE_COUNTER);
}

TEST(a_flash_that_is_rewound_into_the_trial_of_a_reverted_bundle_boots_nothing) {
    nor_flash unconfirmed = {0};
    nor_flash before = {0};
    start();
    install(PAPER_FILE);
    nor_copy(&unconfirmed, &sim.device.flash);
    assert_int_equal(sim_confirm(), PQB_OK);
    nor_copy(&before, &sim.device.flash);
    nor_copy(&sim.device.flash, &unconfirmed);
    nor_free(&unconfirmed);
    expect_revert(PQB_CAUSE_WATCHDOG, V1, PQB_ERR_TRIAL_WATCHDOG);
    update(V2);
    nor_copy(&sim.device.flash, &before);
    nor_free(&before);
    expect_refusal(PQB_ERR_JOURNAL_REPLAYED);
}

TEST(a_counter_that_new_keys_lowered_stays_low_over_an_erased_journal) {
    start();
    update(IMAGE(.version = 6, .counter = UINT32_MAX));
    update(ROTATION);
    lose_journal();
    assert_int_equal(accept_upload(ROTATION), PQB_OK);
}

TEST(a_board_that_keeps_only_the_epoch_needs_a_newer_bundle_after_an_erased_journal) {
    sim_provision(&sim_usual, FIRST_BUNDLE, V1);
    sim.port.counter_read = NULL;
    sim.port.counter_raise = NULL;
    update(V2);
    lose_journal();
    assert_int_equal(accept_upload(OLD_WITH(FIRST_BUNDLE)), PQB_ERR_BUNDLE_RETIRED);
    assert_int_equal(accept_upload(PAPER_FILE), PQB_OK);
}

static bool refuse_to_raise(void *context, uint32_t rank, uint32_t counter) {
    (void)context;
    (void)rank;
    (void)counter;
    return false;
}

TEST(a_store_that_is_used_up_stops_no_update) {
    start();
    update(IMAGE(.version = 6, .counter = UINT32_MAX));
    sim.port.counter_raise = refuse_to_raise;
    update(ROTATION);
    expect_quiet_boot(PQB_CAUSE_POWER_ON, ROTATION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_newer_bundle_with_the_same_keys_admits_no_older_image),
        cmocka_unit_test(an_older_image_that_is_planted_during_that_bundles_trial_is_refused),
        cmocka_unit_test(damage_to_the_stored_keys_does_not_pass_for_a_change_of_keys),
        cmocka_unit_test(each_image_key_counts_as_a_change_and_nothing_else_does),
        cmocka_unit_test(the_first_bootloaders_let_any_newer_bundle_lower_the_counter),
        cmocka_unit_test(an_erased_journal_lets_no_older_image_in),
        cmocka_unit_test(a_flash_that_is_rewound_to_before_an_update_boots_nothing),
        cmocka_unit_test(a_flash_that_is_rewound_into_the_trial_of_a_reverted_bundle_boots_nothing),
        cmocka_unit_test(a_counter_that_new_keys_lowered_stays_low_over_an_erased_journal),
        cmocka_unit_test(
            a_board_that_keeps_only_the_epoch_needs_a_newer_bundle_after_an_erased_journal),
        cmocka_unit_test(a_store_that_is_used_up_stops_no_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
