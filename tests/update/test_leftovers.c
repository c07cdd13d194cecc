/* The whole primary slot is executable, so nothing of an earlier image may stay in it. */
#include "lib/crypto/bytes.h"
#include "tests/sim/steps.h"

static void expect_alone(span image) {
    assert_true(sim_holds(image));
    assert_true(sim_rest_is_erased(image));
}

TEST(a_shorter_update_leaves_nothing_on_any_flash) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_with(&sim_geometries[i], FIRST_BUNDLE, LONG_IMAGE);
        install(V2);
        expect_alone(V2);
        expect_revert(PQB_CAUSE_WATCHDOG, LONG_IMAGE, PQB_ERR_TRIAL_WATCHDOG);
    }
}

TEST(a_revert_leaves_nothing_of_a_longer_update) {
    start();
    install(LONG_IMAGE);
    expect_revert(PQB_CAUSE_WATCHDOG, V1, PQB_ERR_TRIAL_WATCHDOG);
    expect_alone(V1);
}

TEST(a_fallback_leaves_nothing_of_a_damaged_image_even_past_an_erased_sector) {
    start();
    update(LONG_IMAGE);
    const pqb_region hole = {SIM_LAYOUT->primary.offset + 8192, 4096};
    nor_replace(&sim.device.flash, hole, "", 0);
    expect_boot(PQB_CAUSE_POWER_ON, V1);
    expect_alone(V1);
}

TEST(a_shorter_image_that_a_programmer_wrote_is_left_alone_in_the_slot) {
    for (unsigned tamper = 0; tamper < 2; tamper++) {
        start_with(&sim_usual, FIRST_BUNDLE, LONG_IMAGE);
        const pqb_region start = {SIM_LAYOUT->primary.offset, 8192};
        nor_replace(&sim.device.flash, start, V1.data, V1.size);
        sim.inputs.tamper = tamper;
        expect_boot(PQB_CAUSE_POWER_ON, V1);
        expect_alone(V1);
    }
}

TEST(the_ram_that_an_image_runs_from_keeps_nothing_of_a_longer_one) {
    static uint8_t ram[32 << 10];
    sim_provision(&sim_usual, FIRST_BUNDLE, LONG_IMAGE);
    sim.port.load = ram;
    expect_boot(PQB_CAUSE_POWER_ON, LONG_IMAGE);
    install(V2);
    const size_t loaded = V2.size - PQB_IMAGE_TAIL_SIZE;
    assert_memory_equal(ram, V2.data, loaded);
    assert_true(pqb_all(ram + loaded, 0, sizeof ram - loaded));
}

TEST(only_sectors_that_hold_something_are_erased_and_an_update_reads_no_others) {
    start();
    const pqb_region used = {SIM_LAYOUT->primary.offset, 24 << 10};
    const pqb_region unused = {used.offset + used.size, 8 << 10};
    update(LONG_IMAGE);
    nor_clear_counts(&sim.device.flash);
    install(V2);
    assert_int_equal(nor_total(&sim.device.flash, used).erases, used.size / 4096);
    expect_revert(PQB_CAUSE_WATCHDOG, LONG_IMAGE, PQB_ERR_TRIAL_WATCHDOG);
    assert_int_equal(nor_total(&sim.device.flash, unused).bytes_read, 0);
    damage(SIM_LAYOUT->primary, 100);
    expect_boot(PQB_CAUSE_POWER_ON, LONG_IMAGE);
    assert_int_equal(nor_total(&sim.device.flash, unused).erases, 0);
}

TEST(a_worn_sector_past_the_end_is_reported_and_stops_no_update) {
    start_with(&sim_usual, FIRST_BUNDLE, LONG_IMAGE);
    sim.device.flash.sectors[SIM_LAYOUT->primary.offset / 4096 + 4].worn = true;
    install(V2);
    assert_int_equal(STATUS.failure, PQB_ERR_FLASH_WRITE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shorter_update_leaves_nothing_on_any_flash),
        cmocka_unit_test(a_revert_leaves_nothing_of_a_longer_update),
        cmocka_unit_test(a_fallback_leaves_nothing_of_a_damaged_image_even_past_an_erased_sector),
        cmocka_unit_test(a_shorter_image_that_a_programmer_wrote_is_left_alone_in_the_slot),
        cmocka_unit_test(the_ram_that_an_image_runs_from_keeps_nothing_of_a_longer_one),
        cmocka_unit_test(only_sectors_that_hold_something_are_erased_and_an_update_reads_no_others),
        cmocka_unit_test(a_worn_sector_past_the_end_is_reported_and_stops_no_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
