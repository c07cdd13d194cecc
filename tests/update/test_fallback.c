/* What runs when the primary image, or the one to revert to, is damaged. */
#include "tests/sim/steps.h"

#define SAME_COUNTER IMAGE(.version = 2, .counter = 1)

TEST(a_damaged_image_falls_back_to_the_one_before_even_across_a_cut) {
    for (uint32_t cut = 0; cut < 2; cut++) {
        start();
        update(SAME_COUNTER);
        damage(SIM_LAYOUT->primary, 100);
        if (cut) {
            sim_cut_power(24, false);
            assert_int_equal(sim_boot(PQB_CAUSE_WAKE), SIM_POWER_CUT);
            assert_int_equal(SIM_STATE->phase, PQB_PHASE_RESTORING);
        }
        expect_boot(PQB_CAUSE_POWER_ON, V1);
        assert_int_equal(STATUS.update, PQB_UPDATE_FELL_BACK);
        assert_int_equal(STATUS.last_failure, PQB_ERR_IMAGE_DIGEST);
        assert_false(STATUS.trial);
        expect_quiet_boot(PQB_CAUSE_POWER_ON, V1);
    }
}

TEST(a_fallback_is_no_way_to_roll_back) {
    start();
    update(V2);
    damage(SIM_LAYOUT->primary, 100);
    expect_refusal(PQB_ERR_IMAGE_DIGEST);
}

TEST(a_damaged_image_falls_back_to_a_staged_one_on_any_battery) {
    start();
    place_staged(0, V2);
    damage(SIM_LAYOUT->primary, 100);
    sim.inputs.battery = 0;
    expect_boot(PQB_CAUSE_POWER_ON, V2);
    assert_int_equal(STATUS.update, PQB_UPDATE_FELL_BACK);
    assert_true(STATUS.trial);
}

TEST(an_image_that_failed_its_trial_is_no_fallback) {
    sim_geometry geometry = sim_usual;
    geometry.spare_sectors = 2; /* so that the backup leaves the staged image whole */
    start_with(&geometry, FIRST_BUNDLE, V1);
    install(V2);
    expect_revert(PQB_CAUSE_WATCHDOG, V1, PQB_ERR_TRIAL_WATCHDOG);
    damage(SIM_LAYOUT->primary, 100);
    damage(backup_region(), 100);
    expect_refusal(PQB_ERR_IMAGE_DIGEST);
}

TEST(a_refused_fallback_does_not_store_its_bundle_at_every_reset) {
    start();
    place_staged(0, ROTATION);
    damage(SIM_LAYOUT->secondary, 100);
    damage(SIM_LAYOUT->primary, 100);
    expect_refusal(PQB_ERR_IMAGE_DIGEST);
    place_staged(0, ROTATION);
    expect_boot(PQB_CAUSE_POWER_ON, ROTATION);
    assert_memory_equal(sim.device.flash.bytes + SIM_LAYOUT->bundles[1].offset, NEXT_BUNDLE.data,
                        NEXT_BUNDLE.size);
}

TEST(an_image_that_is_damaged_on_trial_is_reverted) {
    start();
    install(V2);
    damage(SIM_LAYOUT->primary, 100);
    expect_revert(PQB_CAUSE_WAKE, V1, PQB_ERR_IMAGE_DIGEST);
}

TEST(a_trial_with_a_damaged_backup_stays_and_leaves_the_counter_alone) {
    const span updates[] = {V2, ROTATION};
    for (size_t i = 0; i < COUNT_OF(updates); i++) {
        start();
        install(updates[i]);
        damage(backup_region(), 100);
        expect_boot(PQB_CAUSE_WATCHDOG, updates[i]);
        assert_int_equal(STATUS.failure, PQB_ERR_TRIAL_NO_BACKUP);
        assert_int_equal(STATUS.counter, 1);
        assert_false(STATUS.trial);
    }
}

TEST(an_update_repairs_a_damaged_bundle_and_can_still_be_reverted) {
    start();
    damage(SIM_LAYOUT->bundles[0], FIRST_BUNDLE.size - 1);
    expect_drop(V2, PQB_ERR_BUNDLE_SIGNATURE);
    install(IMAGE(.version = 2, .counter = 2, .bundle = FIRST_BUNDLE));
    expect_revert(PQB_CAUSE_WATCHDOG, V1, PQB_ERR_TRIAL_WATCHDOG);
    update(V2);
}

TEST(a_bundle_alone_revives_a_device_whose_own_is_damaged) {
    start();
    damage(SIM_LAYOUT->bundles[0], offsetof(pqb_bundle_head, ed25519_key));
    expect_refusal(PQB_ERR_BUNDLE_CHANGED);
    place_staged(0, BUNDLE_FILE(.epoch = 1));
    expect_boot(PQB_CAUSE_POWER_ON, V1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_image_falls_back_to_the_one_before_even_across_a_cut),
        cmocka_unit_test(a_fallback_is_no_way_to_roll_back),
        cmocka_unit_test(a_damaged_image_falls_back_to_a_staged_one_on_any_battery),
        cmocka_unit_test(an_image_that_failed_its_trial_is_no_fallback),
        cmocka_unit_test(a_refused_fallback_does_not_store_its_bundle_at_every_reset),
        cmocka_unit_test(an_image_that_is_damaged_on_trial_is_reverted),
        cmocka_unit_test(a_trial_with_a_damaged_backup_stays_and_leaves_the_counter_alone),
        cmocka_unit_test(an_update_repairs_a_damaged_bundle_and_can_still_be_reverted),
        cmocka_unit_test(a_bundle_alone_revives_a_device_whose_own_is_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
