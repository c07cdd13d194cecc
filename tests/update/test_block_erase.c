/* What is erased in large blocks, and that no block reaches flash which is still needed. */
#include "client/flash.h"
#include "lib/attest/cache.h"
#include "lib/store/tables.h"
#include "pqboot/app.h"
#include "tests/sim/steps.h"

enum {
    SECTOR = 1024,
    SECTORS_IN_BLOCK = SIM_BLOCK_SIZE / SECTOR,
};

#define OLD IMAGE(.version = 1, .counter = 1, .payload_size = 20000)
#define NEW IMAGE(.version = 2, .counter = 2, .payload_size = 19000)

static void start_with_blocks(uint32_t block_size) {
    sim_geometry geometry = sim_usual;
    geometry.sector_size = SECTOR;
    geometry.spare_sectors = SECTORS_IN_BLOCK;
    geometry.block_size = block_size;
    start_with(&geometry, FIRST_BUNDLE, OLD);
}

static pqb_meter *staging_meter(void) {
    return pqb_app_storage()->meter;
}

static uint32_t sectors_of(span file) {
    return pqb_round_up((uint32_t)file.size, SECTOR) / SECTOR;
}

TEST(staging_and_the_swap_erase_whole_blocks_and_then_sectors) {
    start_with_blocks(SIM_BLOCK_SIZE);
    nor_clear_counts(&sim.device.flash);
    *staging_meter() = (pqb_meter){0};
    assert_int_equal(sim_stage(NEW), PQB_OK);
    assert_int_equal(staging_meter()->blocks_erased, sectors_of(NEW) / SECTORS_IN_BLOCK);
    assert_int_equal(staging_meter()->sectors_erased, sectors_of(NEW) % SECTORS_IN_BLOCK + 1);
    assert_int_equal(nor_total(&sim.device.flash, SIM_LAYOUT->secondary).erases,
                     sectors_of(NEW) + 1);

    expect_boot(PQB_CAUSE_SOFTWARE, NEW);
    assert_int_equal(sim.boot.device.meter.blocks_erased,
                     sectors_of(OLD) / SECTORS_IN_BLOCK + sectors_of(NEW) / SECTORS_IN_BLOCK);
    expect_revert(PQB_CAUSE_WATCHDOG, OLD, PQB_ERR_TRIAL_WATCHDOG);
    assert_int_equal(sim.boot.device.meter.blocks_erased, sectors_of(OLD) / SECTORS_IN_BLOCK);
}

static void stage_part(span file, uint32_t from, uint32_t to) {
    assert_int_equal(pqb_app_stage_begin(from), PQB_OK);
    pqb_app_stage_expect((uint32_t)file.size);
    assert_int_equal(pqb_app_stage_write(file.data + from, to - from), PQB_OK);
}

TEST(staging_resumes_inside_a_block_and_keeps_what_lies_before) {
    start_with_blocks(SIM_BLOCK_SIZE);
    stage_part(NEW, 0, 3 * SECTOR + 100);
    stage_part(NEW, 3 * SECTOR, (uint32_t)NEW.size);
    assert_int_equal(pqb_app_request_install(), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, NEW);
}

TEST(staging_that_gives_no_size_erases_only_what_it_reaches) {
    start_with_blocks(SIM_BLOCK_SIZE);
    stage_part(NEW, 0, 1);
    nor_clear_counts(&sim.device.flash);
    assert_int_equal(pqb_app_stage_begin(0), PQB_OK);
    assert_int_equal(pqb_app_stage_write(NEW.data, SECTOR), PQB_OK);
    assert_int_equal(nor_total(&sim.device.flash, SIM_LAYOUT->secondary).erases, 2);
}

TEST(a_block_that_fails_is_erased_by_its_sectors) {
    start_with_blocks(SIM_BLOCK_SIZE / 2); /* so the application's blocks are refused */
    *staging_meter() = (pqb_meter){0};
    install(NEW);
    assert_int_equal(staging_meter()->blocks_erased, 0);
}

TEST(preparing_keys_uses_blocks_and_spares_the_signing_cache) {
    for (uint32_t size = SIM_BLOCK_SIZE; size <= 64 << 10; size *= 2) {
        start_with_blocks(size);
        assert_true(sim.boot.device.meter.blocks_erased > 0 || size == 64 << 10);
        update(ROTATION); /* to the largest keys, which end just before the cache */
        assert_true(pqb_tables_ready(SIM_STATE));
        assert_int_not_equal(pqb_cache_region(SIM_LAYOUT).size, 0);
        assert_int_equal(nor_total(&sim.device.flash, pqb_cache_region(SIM_LAYOUT)).erases, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(staging_and_the_swap_erase_whole_blocks_and_then_sectors),
        cmocka_unit_test(staging_resumes_inside_a_block_and_keeps_what_lies_before),
        cmocka_unit_test(staging_that_gives_no_size_erases_only_what_it_reaches),
        cmocka_unit_test(a_block_that_fails_is_erased_by_its_sectors),
        cmocka_unit_test(preparing_keys_uses_blocks_and_spares_the_signing_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
