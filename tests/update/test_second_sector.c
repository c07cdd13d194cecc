/* Updates that are staged from the secondary slot's second sector, as MCUboot's swap-using-offset
 * has applications do. */
#include "tests/sim/steps.h"

#define SAME_COUNTER IMAGE(.version = 2, .counter = 1)

static void install_from(uint32_t sector, span file, span running) {
    assert_int_equal(sim_stage_in(sector, file), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, running);
    assert_int_equal(STATUS.update, PQB_UPDATE_INSTALLED);
    assert_int_equal(STATUS.failure, PQB_NO_FAILURE);
}

static void update_from(uint32_t sector, span image) {
    install_from(sector, image, image);
    assert_int_equal(sim_confirm(), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, image);
}

TEST(an_image_is_installed_and_reverted_on_any_flash) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_with(&sim_geometries[i], FIRST_BUNDLE, LONG_IMAGE);
        install_from(1, V2, V2);
        expect_revert(PQB_CAUSE_WATCHDOG, LONG_IMAGE, PQB_ERR_TRIAL_WATCHDOG);
        update_from(1, V2); /* behind what is left of the backup */
    }
}

TEST(a_bundle_is_taken_alone_or_inside_an_image) {
    start();
    install_from(1, PAPER_FILE, V1);
    assert_int_equal(STATUS.epoch, 2);
    expect_revert(PQB_CAUSE_WATCHDOG, V1, PQB_ERR_TRIAL_WATCHDOG);
    update_from(1, ROTATION);
    assert_int_equal(STATUS.epoch, 2);
}

TEST(a_stale_image_whose_head_and_end_are_left_does_not_hide_the_update) {
    start();
    assert_int_equal(sim_stage(LONG_IMAGE), PQB_OK);
    update_from(1, V2);
}

/* With a large spare the backup overwrites nothing, and in a large sector a whole image fits. */
TEST(the_file_that_was_staged_last_is_installed_whichever_sectors_were_used_before) {
    sim_geometry geometry = sim_usual;
    const span images[] = {SAME_COUNTER, IMAGE(.version = 3, .counter = 1), V1};
    geometry.spare_sectors = 4;
    for (; geometry.sector_size <= 8192; geometry.sector_size *= 2) {
        for (uint32_t sectors = 0; sectors < 1 << COUNT_OF(images); sectors++) {
            start_with(&geometry, FIRST_BUNDLE, V1);
            for (uint32_t i = 0; i < COUNT_OF(images); i++) {
                update_from(sectors >> i & 1, images[i]);
            }
        }
    }
}

TEST(junk_in_the_first_sector_does_not_bring_back_a_reverted_image) {
    sim_geometry geometry = sim_usual;
    geometry.spare_sectors = 4;
    start_with(&geometry, FIRST_BUNDLE, V1);
    install_from(1, V2, V2);
    expect_revert(PQB_CAUSE_WATCHDOG, V1, PQB_ERR_TRIAL_WATCHDOG);
    expect_drop((span){V2.data + 1, 100}, PQB_ERR_IMAGE_ABSENT);
}

TEST(a_refusal_has_the_reason_and_label_of_the_update_and_not_of_a_stale_image) {
    const span old = IMAGE(.version = 0);
    start();
    assert_int_equal(sim_stage(LONG_IMAGE), PQB_OK);
    assert_int_equal(sim_stage_in(1, old), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, V1);
    assert_int_equal(STATUS.update, PQB_UPDATE_DROPPED);
    assert_int_equal(STATUS.rejections, 1);
    assert_int_equal(SIM_STATE->rejection.reason, PQB_ERR_IMAGE_COUNTER);
    assert_memory_equal(SIM_STATE->rejection.label, digest_of(old), PQB_LABEL_SIZE);
    expect_quiet_boot(PQB_CAUSE_SOFTWARE, V1);
}

TEST(an_image_waits_for_the_battery_even_behind_the_head_of_a_bundle) {
    start();
    assert_int_equal(sim_stage(PAPER_FILE), PQB_OK);
    assert_int_equal(sim_stage_in(1, V2), PQB_OK);
    sim.inputs.battery = 25;
    expect_quiet_boot(PQB_CAUSE_SOFTWARE, V1);
    assert_int_equal(STATUS.update, PQB_UPDATE_POSTPONED);
}

TEST(a_damaged_image_falls_back_to_one_in_the_second_sector) {
    start();
    place_staged(1, ROTATION);
    damage(SIM_LAYOUT->primary, 100);
    expect_boot(PQB_CAUSE_POWER_ON, ROTATION);
    assert_int_equal(STATUS.update, PQB_UPDATE_FELL_BACK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_is_installed_and_reverted_on_any_flash),
        cmocka_unit_test(a_bundle_is_taken_alone_or_inside_an_image),
        cmocka_unit_test(a_stale_image_whose_head_and_end_are_left_does_not_hide_the_update),
        cmocka_unit_test(
            the_file_that_was_staged_last_is_installed_whichever_sectors_were_used_before),
        cmocka_unit_test(junk_in_the_first_sector_does_not_bring_back_a_reverted_image),
        cmocka_unit_test(a_refusal_has_the_reason_and_label_of_the_update_and_not_of_a_stale_image),
        cmocka_unit_test(an_image_waits_for_the_battery_even_behind_the_head_of_a_bundle),
        cmocka_unit_test(a_damaged_image_falls_back_to_one_in_the_second_sector),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
