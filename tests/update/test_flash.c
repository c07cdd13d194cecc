/* Updates on each kind of flash, and on flash that is wearing out. */
#include <string.h>

#include "lib/format/layout.h"
#include "tests/sim/steps.h"

static nor_flash *const flash = &sim.device.flash;

static nor_sector *sector_at(uint32_t offset) {
    return &flash->sectors[offset / SIM_LAYOUT->sector_size];
}

static nor_sector *trailer_of(pqb_region slot) {
    return sector_at(slot.offset + slot.size - 1);
}

TEST(every_write_unit_both_erased_values_and_ecc_work) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_with(&sim_geometries[i], FIRST_BUNDLE, V1);
        update(V2);
        install(ROTATION);
        expect_revert(PQB_CAUSE_WATCHDOG, V2, PQB_ERR_TRIAL_WATCHDOG);
        update(ROTATION);
        expect_quiet_boot(PQB_CAUSE_POWER_ON, ROTATION);
        assert_int_equal(STATUS.stored_threat, PQB_THREAT_LOW);
    }
}

TEST(padding_leaves_erased_cells_free_for_a_later_write) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_with(&sim_geometries[i], FIRST_BUNDLE, V1);
        const uint32_t unit = SIM_LAYOUT->write_unit;
        const uint32_t at = SIM_LAYOUT->secondary.offset;
        uint8_t padded[3 * PQB_MAX_WRITE_UNIT];
        memset(padded, SIM_LAYOUT->erased, sizeof padded);
        padded[0] = padded[3 * (size_t)unit - 1] = 0x5A;
        const pqb_source source = pqb_source_memory(padded, 3 * unit);
        assert_int_equal(pqb_storage_copy(&sim.boot.device.storage, at, &source), PQB_OK);
        assert_true(nor_write(flash, at + unit, padded, unit));
    }
}

/* Each sector of `region` was erased once if `reached` bytes reach it, and else left alone. */
static void expect_erased(pqb_region region, size_t reached) {
    for (uint32_t at = 0; at < region.size; at += SIM_LAYOUT->sector_size) {
        const nor_sector *sector = sector_at(region.offset + at);
        assert_int_equal(sector->erases, at < reached);
        assert_true(at < reached || sector->writes == 0);
    }
}

static void expect_swap(span old, span new) {
    const pqb_layout *layout = SIM_LAYOUT;
    const pqb_region primary = {layout->primary.offset, pqb_layout_capacity(layout)};
    const size_t longer = new.size > old.size ? new.size : old.size;
    assert_int_equal(sim_stage(new), PQB_OK);
    nor_clear_counts(flash);
    expect_boot(PQB_CAUSE_SOFTWARE, new);
    expect_erased(primary, longer);
    expect_erased((pqb_region){backup_region().offset, layout->spare_size + primary.size},
                  old.size);
    assert_int_equal(trailer_of(layout->primary)->erases, 1);
    assert_int_equal(trailer_of(layout->secondary)->erases, 1);
    nor_clear_counts(flash);
    expect_revert(PQB_CAUSE_WATCHDOG, old, PQB_ERR_TRIAL_WATCHDOG);
    expect_erased(primary, longer);
    expect_erased(layout->secondary, 0);
}

TEST(a_swap_erases_each_sector_at_most_once_and_none_that_the_images_do_not_reach) {
    const uint32_t overhead = (uint32_t)V1.size - 256;
    const span filling = IMAGE(.counter = 1, .payload_size = sim_geometries[0].capacity - overhead);
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_with(&sim_geometries[i], FIRST_BUNDLE, V1);
        expect_swap(V1, V2);
        expect_swap(V1, filling);
        update(filling);
        expect_swap(filling, V1);
    }
}

TEST(an_unreadable_old_image_does_not_stop_the_swap) {
    sim_geometry geometry = sim_usual;
    geometry.ecc = true;
    start_with(&geometry, FIRST_BUNDLE, V1);
    nor_break(flash, SIM_LAYOUT->primary.offset + 5000);
    update(V2);
    assert_true(sim_holds(V2));
    assert_int_equal(STATUS.last_failure, PQB_ERR_FLASH_READ);
}

TEST(a_worn_sector_under_the_backup_does_not_stop_the_swap) {
    start();
    sector_at(backup_region().offset)->worn = true;
    update(V2);
    assert_int_equal(STATUS.last_failure, PQB_ERR_FLASH_WRITE);
}

TEST(a_worn_sector_under_the_new_image_leads_back_to_the_old_one) {
    start();
    sector_at(SIM_LAYOUT->primary.offset + (uint32_t)V2.size - 1)->worn = true;
    assert_int_equal(sim_stage(V2), PQB_OK);
    expect_revert(PQB_CAUSE_SOFTWARE, V1, PQB_ERR_IMAGE_SIZE);
}

TEST(a_trailer_that_cannot_be_erased_starts_no_trial_and_stops_no_boot) {
    start();
    update(IMAGE(.counter = 1));
    trailer_of(SIM_LAYOUT->primary)->worn = true; /* it holds image_ok */
    assert_int_equal(sim_stage(V2), PQB_OK);
    expect_revert(PQB_CAUSE_SOFTWARE, IMAGE(.counter = 1), PQB_ERR_FLASH_WRITE);
    expect_quiet_boot(PQB_CAUSE_SOFTWARE, IMAGE(.counter = 1));

    assert_int_equal(sim_stage(IMAGE(.counter = 0)), PQB_OK);
    trailer_of(SIM_LAYOUT->secondary)->worn = true;
    expect_boot(PQB_CAUSE_SOFTWARE, IMAGE(.counter = 1));
    assert_int_equal(STATUS.update, PQB_UPDATE_DROPPED);
}

static bool flip_first_bit_written(void *context, uint32_t at, const void *data, uint32_t size) {
    static bool done;
    const bool written = nor_write(context, at, data, size);
    if (!done && at == backup_region().offset) {
        flash->bytes[at] ^= 1;
        done = true;
    }
    return written;
}

TEST(a_write_that_silently_fails_once_is_noticed_and_repeated) {
    start();
    sim.port.flash.write = flip_first_bit_written;
    install(V2);
    expect_revert(PQB_CAUSE_WATCHDOG, V1, PQB_ERR_TRIAL_WATCHDOG);
}

TEST(a_layout_that_breaks_a_rule_is_refused) {
    start();
    pqb_layout layouts[8];
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        layouts[i] = *SIM_LAYOUT;
    }
    layouts[0].sector_size = 512; /* too small for a record of the journal */
    layouts[0].write_unit = 128;
    layouts[1].write_unit = 12;
    layouts[2].erased = 0x55;
    layouts[3].spare_size *= 3; /* it reaches the primary slot */
    layouts[4].journal.size = 2 * sim_usual.sector_size;
    layouts[5].tables.offset += 4;
    layouts[6].secondary.size -= sim_usual.sector_size;
    layouts[7].trailer_size = 0;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        assert_false(pqb_layout_valid(&layouts[i]));
        sim.port.flash.layout = &layouts[i];
        expect_refusal(PQB_ERR_BOARD_LAYOUT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_write_unit_both_erased_values_and_ecc_work),
        cmocka_unit_test(padding_leaves_erased_cells_free_for_a_later_write),
        cmocka_unit_test(
            a_swap_erases_each_sector_at_most_once_and_none_that_the_images_do_not_reach),
        cmocka_unit_test(an_unreadable_old_image_does_not_stop_the_swap),
        cmocka_unit_test(a_worn_sector_under_the_backup_does_not_stop_the_swap),
        cmocka_unit_test(a_worn_sector_under_the_new_image_leads_back_to_the_old_one),
        cmocka_unit_test(a_trailer_that_cannot_be_erased_starts_no_trial_and_stops_no_boot),
        cmocka_unit_test(a_write_that_silently_fails_once_is_noticed_and_repeated),
        cmocka_unit_test(a_layout_that_breaks_a_rule_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
