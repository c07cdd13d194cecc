/* Key rotation, revocation, product classes and changes of policy. */
#include "lib/update/update.h"
#include "tests/sim/steps.h"

#define SPARE_FILE BUNDLE_FILE(.epoch = 0, .spare = 1)
#define STOLEN IMAGE(.version = 6, .counter = UINT32_MAX)

static void report(pqb_threat level) {
    assert_int_equal(sim_report_threat(level), SIM_RESET);
    assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), PQB_OK);
    assert_int_equal(STATUS.stored_threat, level);
}

TEST(a_key_is_revoked_for_good_once_the_new_one_is_confirmed) {
    start();
    update(ROTATION);
    assert_int_equal(STATUS.epoch, 2);
    assert_int_equal(sim.device.monotonic, 2);
    assert_int_equal(STATUS.failure, PQB_NO_FAILURE);
    expect_drop(IMAGE(.counter = 9), PQB_ERR_IMAGE_HYBRID);
    expect_drop(IMAGE(.counter = 9, .bundle = FIRST_BUNDLE), PQB_ERR_BUNDLE_RETIRED);
    expect_drop(BUNDLE_FILE(.epoch = 1), PQB_ERR_BUNDLE_RETIRED);
    update(IMAGE(.version = 4, .counter = 4, .keys = 1, .bundle = NEXT_BUNDLE));
}

TEST(only_a_higher_epoch_is_new_even_with_no_monotonic_counter) {
    sim_provision(&sim_usual, FIRST_BUNDLE, V1);
    sim.port.monotonic_read = NULL;
    sim.port.monotonic_raise = NULL;
    update(PAPER_FILE);
    expect_drop(PAPER_FILE, PQB_ERR_BUNDLE_RETIRED);
    expect_drop(ROTATION, PQB_ERR_BUNDLE_RETIRED);
    expect_drop(BUNDLE_FILE(.epoch = 1), PQB_ERR_BUNDLE_RETIRED);
}

static bool refuse_to_raise(void *context, uint32_t value) {
    (void)context;
    (void)value;
    return false;
}

TEST(a_used_up_monotonic_counter_refuses_a_rotation_before_the_swap) {
    start();
    sim.port.monotonic_can_hold = refuse_to_raise;
    expect_drop(ROTATION, PQB_ERR_BUNDLE_NO_ROOM);
    update(V2);
}

TEST(a_failing_monotonic_counter_neither_strands_an_update_nor_undoes_a_revocation) {
    start();
    sim.port.monotonic_raise = refuse_to_raise;
    update(ROTATION);
    expect_drop(IMAGE(.counter = 9, .bundle = FIRST_BUNDLE), PQB_ERR_BUNDLE_RETIRED);
}

TEST(a_bundle_and_its_image_are_reverted_as_one) {
    start();
    install(ROTATION);
    assert_int_equal(STATUS.epoch, 2);
    assert_int_equal(sim.device.monotonic, 1);
    expect_revert(PQB_CAUSE_WATCHDOG, V1, PQB_ERR_TRIAL_WATCHDOG);
    assert_int_equal(STATUS.epoch, 1);
    assert_int_equal(STATUS.stored_threat, PQB_THREAT_LOW);
    expect_drop(IMAGE(.counter = 2, .keys = 1), PQB_ERR_IMAGE_HYBRID);
    update(V2);
}

TEST(a_bundle_alone_changes_the_policy_and_leaves_the_image_in_place) {
    start();
    nor_clear_counts(&sim.device.flash);
    install(PAPER_FILE);
    assert_int_equal(STATUS.mode, PQB_MODE_PQC);
    expect_revert(PQB_CAUSE_POWER_ON, V1, PQB_ERR_TRIAL_UNCONFIRMED);
    assert_string_equal(sim.boot.store.bundle.head.policy.name, "default");
    update(PAPER_FILE);
    assert_string_equal(sim.boot.store.bundle.head.policy.name, "paper");
    const pqb_region image = {SIM_LAYOUT->primary.offset, pqb_layout_capacity(SIM_LAYOUT)};
    assert_int_equal(nor_total(&sim.device.flash, image).erases, 0);
}

TEST(a_bundle_alone_must_admit_the_running_image) {
    start();
    expect_drop(BUNDLE_FILE(.epoch = 2, .keys = 1), PQB_ERR_IMAGE_HYBRID);
    expect_drop(BUNDLE_FILE(.epoch = 2, .counter = 2), PQB_ERR_IMAGE_COUNTER);
}

TEST(a_bundle_must_be_signed_by_a_root_key_of_the_device) {
    AUTO_BUFFER file = {0};
    buffer_append(&file, PAPER_FILE.data, PAPER_FILE.size);
    file.data[1000] ^= 1;
    start();
    expect_drop(span_of(&file), PQB_ERR_BUNDLE_SIGNATURE);
    sim.device.roots[1].set = 0;
    expect_drop(SPARE_FILE, PQB_ERR_BUNDLE_ROOT);
}

TEST(a_confirmed_bundle_from_the_spare_root_retires_the_first) {
    start();
    install(SPARE_FILE);
    expect_revert(PQB_CAUSE_POWER_ON, V1, PQB_ERR_TRIAL_UNCONFIRMED);
    update(PAPER_FILE);
    update(SPARE_FILE);
    assert_int_equal(STATUS.epoch, 0);
    expect_drop(ROTATION, PQB_ERR_BUNDLE_RETIRED);
}

TEST(a_new_bundle_undoes_a_stolen_keys_maximum_counter) {
    start();
    update(STOLEN);
    expect_drop(V2, PQB_ERR_IMAGE_COUNTER);
    install(ROTATION);
    assert_int_equal(STATUS.counter, UINT32_MAX);
    expect_revert(PQB_CAUSE_WATCHDOG, STOLEN, PQB_ERR_TRIAL_WATCHDOG);
    update(ROTATION);
    assert_int_equal(STATUS.counter, 3);
    expect_drop(STOLEN, PQB_ERR_IMAGE_HYBRID);
    expect_drop(IMAGE(.counter = 2, .keys = 1), PQB_ERR_IMAGE_COUNTER);
    update(IMAGE(.counter = 4, .keys = 1));
}

TEST(a_new_bundle_that_stays_for_want_of_a_backup_still_undoes_that_counter) {
    start();
    update(STOLEN);
    install(ROTATION);
    damage(backup_region(), 100);
    expect_boot(PQB_CAUSE_WATCHDOG, ROTATION);
    assert_int_equal(STATUS.counter, 3);
}

TEST(an_image_or_a_bundle_for_another_class_is_refused) {
    start_with(&sim_usual, BUNDLE(.epoch = 1, .product_class = 7), IMAGE(.product_class = 7));
    expect_drop(IMAGE(.product_class = 8), PQB_ERR_IMAGE_CLASS);
    expect_drop(V2, PQB_ERR_IMAGE_CLASS);
    expect_drop(ROTATION, PQB_ERR_BUNDLE_CLASS);
    update(IMAGE(.version = 2, .product_class = 7));
}

TEST(a_damaged_bundle_does_not_let_another_class_in) {
    start_with(&sim_usual, BUNDLE(.epoch = 1, .product_class = 7), IMAGE(.product_class = 7));
    damage(sim.port.flash.layout->bundles[0], 0);
    assert_int_equal(sim_stage(ROTATION), PQB_OK);
    assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_ERR_BUNDLE_FORMAT);
    assert_int_equal(STATUS.update, PQB_UPDATE_DROPPED);
}

TEST(a_class_that_a_thief_gives_a_device_does_not_lock_its_owner_out) {
    start();
    update(
        IMAGE(.counter = 2, .product_class = 7, .bundle = BUNDLE(.epoch = 2, .product_class = 7)));
    update(IMAGE(.counter = 3, .bundle = BUNDLE(.epoch = 3)));
}

TEST(a_signature_that_changes_after_admission_reverts_even_a_sealed_install) {
    start();
    assert_int_equal(sim_stage(V2), PQB_OK);
    assert_int_equal(pqb_update_accept(&sim.boot.updater, SIM_LAYOUT->secondary.offset), PQB_OK);
    damage(sim.port.flash.layout->secondary, V2.size - 1000);
    assert_int_equal(sim_boot(PQB_CAUSE_WAKE), PQB_OK);
    assert_int_equal(STATUS.update, PQB_UPDATE_REVERTED);
}

TEST(only_a_new_confirmed_bundle_lowers_the_threat) {
    start();
    report(PQB_THREAT_HIGH);
    update(V2);
    update(IMAGE(.version = 2, .counter = 2, .bundle = FIRST_BUNDLE));
    install(PAPER_FILE);
    assert_int_equal(STATUS.threat, PQB_THREAT_HIGH);
    assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_OK);
    assert_int_equal(STATUS.threat, PQB_THREAT_HIGH);
    update(PAPER_FILE);
    assert_int_equal(STATUS.threat, PQB_THREAT_LOW);
}

TEST(a_bundle_that_stays_unconfirmed_does_not_lower_the_threat) {
    start();
    report(PQB_THREAT_HIGH);
    install(ROTATION);
    damage(backup_region(), 100);
    expect_boot(PQB_CAUSE_WATCHDOG, ROTATION);
    assert_int_equal(STATUS.threat, PQB_THREAT_HIGH);
}

TEST(a_threat_raised_during_a_bundles_trial_outlives_its_confirmation) {
    start();
    report(PQB_THREAT_ELEVATED); /* so the report in the trial is of a level already stored */
    install(PAPER_FILE);
    report(PQB_THREAT_ELEVATED);
    assert_int_equal(sim_confirm(), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, V1);
    assert_int_equal(STATUS.update, PQB_UPDATE_CONFIRMED);
    assert_int_equal(STATUS.threat, PQB_THREAT_ELEVATED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_is_revoked_for_good_once_the_new_one_is_confirmed),
        cmocka_unit_test(only_a_higher_epoch_is_new_even_with_no_monotonic_counter),
        cmocka_unit_test(a_used_up_monotonic_counter_refuses_a_rotation_before_the_swap),
        cmocka_unit_test(
            a_failing_monotonic_counter_neither_strands_an_update_nor_undoes_a_revocation),
        cmocka_unit_test(a_bundle_and_its_image_are_reverted_as_one),
        cmocka_unit_test(a_bundle_alone_changes_the_policy_and_leaves_the_image_in_place),
        cmocka_unit_test(a_bundle_alone_must_admit_the_running_image),
        cmocka_unit_test(a_bundle_must_be_signed_by_a_root_key_of_the_device),
        cmocka_unit_test(a_confirmed_bundle_from_the_spare_root_retires_the_first),
        cmocka_unit_test(a_new_bundle_undoes_a_stolen_keys_maximum_counter),
        cmocka_unit_test(a_new_bundle_that_stays_for_want_of_a_backup_still_undoes_that_counter),
        cmocka_unit_test(an_image_or_a_bundle_for_another_class_is_refused),
        cmocka_unit_test(a_damaged_bundle_does_not_let_another_class_in),
        cmocka_unit_test(a_class_that_a_thief_gives_a_device_does_not_lock_its_owner_out),
        cmocka_unit_test(a_signature_that_changes_after_admission_reverts_even_a_sealed_install),
        cmocka_unit_test(only_a_new_confirmed_bundle_lowers_the_threat),
        cmocka_unit_test(a_bundle_that_stays_unconfirmed_does_not_lower_the_threat),
        cmocka_unit_test(a_threat_raised_during_a_bundles_trial_outlives_its_confirmation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
