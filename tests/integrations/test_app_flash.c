/* pqboot/app_flash.h, used as update code for MCUboot uses it, on each kind of flash. */
#include <string.h>

#include "lib/crypto/bytes.h"
#include "pqboot/app.h"
#include "pqboot/app_flash.h"
#include "tests/sim/steps.h"

#define V3 IMAGE(.version = 3, .counter = 3, .payload_size = 3003)
#define PRIMARY (SIM_LAYOUT->primary)
#define SECONDARY (SIM_LAYOUT->secondary)

static uint8_t scratch[40 << 10];

/* Pads the bytes with `lead` erased ones before them, and to a whole write unit after them. */
static pqb_err write_padded(uint32_t offset, uint32_t lead, const void *data, size_t size) {
    memset(scratch, SIM_LAYOUT->erased, sizeof scratch);
    memcpy(scratch + lead, data, size);
    return pqb_app_flash_write(offset - lead, scratch,
                               pqb_round_up(lead + (uint32_t)size, SIM_LAYOUT->write_unit));
}

static pqb_err write_mark(pqb_region slot, pqb_mark mark) {
    const pqb_mark_image image = pqb_trailer_mark(mark, SIM_LAYOUT->write_unit);
    const uint32_t offset = slot.offset + slot.size - image.from_end;
    return write_padded(offset, offset % SIM_LAYOUT->write_unit, image.bytes, image.size);
}

static pqb_err erase_slot(void) {
    return pqb_app_flash_erase(SECONDARY.offset, SECONDARY.size);
}

/* It erases nothing, as hawkBit's client does not. */
static pqb_err write_update(const void *file) {
    const span *image = file;
    const pqb_err result = write_padded(SECONDARY.offset, 0, image->data, image->size);
    return result == PQB_OK ? write_mark(SECONDARY, PQB_MARK_MAGIC) : result;
}

static void expect_install(span image) {
    assert_int_equal(write_update(&image), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, image);
    assert_true(STATUS.trial);
}

static bool slot_reads_as_erased(void) {
    assert_int_equal(pqb_app_flash_read(SECONDARY.offset, scratch, SECONDARY.size), PQB_OK);
    return pqb_all(scratch, SIM_LAYOUT->erased, SECONDARY.size);
}

static void confirm_and_erase(void) {
    install(V2);
    assert_int_equal(write_mark(PRIMARY, PQB_MARK_IMAGE_OK), PQB_OK);
    assert_false(slot_reads_as_erased());
    assert_int_equal(erase_slot(), PQB_OK);
}

TEST(an_update_is_staged_and_confirmed_with_mcuboots_marks) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_with(&sim_geometries[i], FIRST_BUNDLE, V1);
        assert_int_equal(erase_slot(), PQB_OK);
        expect_install(V2);
        assert_int_not_equal(pqb_app_status()->watchdog_seconds, 0);
        assert_int_equal(write_mark(PRIMARY, PQB_MARK_IMAGE_OK), PQB_OK);
        assert_int_equal(pqb_app_status()->watchdog_seconds, 0);
        expect_boot(PQB_CAUSE_POWER_ON, V2);
        assert_int_equal(STATUS.update, PQB_UPDATE_CONFIRMED);
    }
}

TEST(an_unconfirmed_trial_keeps_its_backup) {
    start();
    install(V2);
    const uint32_t before = sim.operations;
    assert_int_equal(erase_slot(), PQB_ERR_APP_ON_TRIAL);
    assert_int_equal(write_mark(SECONDARY, PQB_MARK_MAGIC), PQB_ERR_APP_ON_TRIAL);
    assert_false(pqb_app_flash_awaits_restart());
    assert_int_equal(sim.operations, before);
    expect_revert(PQB_CAUSE_SOFTWARE, V1, PQB_ERR_TRIAL_UNCONFIRMED);
}

TEST(an_erase_after_confirming_holds_in_every_later_boot) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_with(&sim_geometries[i], FIRST_BUNDLE, V1);
        confirm_and_erase();
        assert_int_equal(erase_slot(), PQB_OK);
        assert_true(slot_reads_as_erased() && pqb_app_flash_awaits_restart());
        assert_int_equal(write_padded(SECONDARY.offset, 0, &SIM_LAYOUT->erased, 1), PQB_OK);
        assert_int_equal(write_mark(SECONDARY, PQB_MARK_MAGIC), PQB_ERR_APP_ON_TRIAL);
        expect_boot(PQB_CAUSE_POWER_ON, V2);
        expect_quiet_boot(PQB_CAUSE_POWER_ON, V2);
        assert_true(slot_reads_as_erased() && !pqb_app_flash_awaits_restart());
        expect_install(V3);
        assert_false(slot_reads_as_erased());
        expect_revert(PQB_CAUSE_FAULT, V2, PQB_ERR_TRIAL_FAULT);
    }
}

TEST(an_owed_erase_outlives_a_power_cut) {
    start();
    confirm_and_erase();
    const span next = V3;
    for (uint32_t nth = 1; nth <= SECONDARY.size / SIM_LAYOUT->sector_size; nth++) {
        expect_boot(PQB_CAUSE_POWER_ON, V2);
        sim_cut_power(nth, true);
        assert_int_equal(sim_run(write_update, &next), SIM_POWER_CUT);
        assert_true(slot_reads_as_erased());
    }
    expect_boot(PQB_CAUSE_POWER_ON, V2);
    expect_install(next);
}

TEST(an_owed_erase_spares_what_the_library_staged_since) {
    start();
    confirm_and_erase();
    expect_boot(PQB_CAUSE_SOFTWARE, V2);
    const span next = V3;
    assert_int_equal(pqb_app_stage_begin(0), PQB_OK);
    assert_int_equal(pqb_app_stage_write(next.data, (uint32_t)next.size), PQB_OK);
    assert_int_equal(pqb_app_request_install(), PQB_OK);
    assert_int_equal(write_mark(SECONDARY, PQB_MARK_IMAGE_OK), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, next);
}

TEST(a_unit_is_written_once_and_padding_does_not_count) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_with(&sim_geometries[i], FIRST_BUNDLE, V1);
        const uint32_t unit = SIM_LAYOUT->write_unit;
        assert_int_equal(write_padded(SECONDARY.offset + unit, unit, "b", 1), PQB_OK);
        assert_int_equal(write_padded(SECONDARY.offset, 0, "a", 1), PQB_OK);
        assert_int_equal(write_padded(SECONDARY.offset, 0, "a", 1), PQB_ERR_FLASH_WRITE);
    }
}

static void expect_unchangeable(uint32_t offset, uint32_t size) {
    const uint32_t before = sim.operations;
    assert_int_equal(pqb_app_flash_write(offset, scratch, size), PQB_ERR_APP_USAGE);
    assert_int_equal(pqb_app_flash_erase(offset, size), PQB_ERR_APP_USAGE);
    assert_int_equal(sim.operations, before);
}

TEST(a_range_that_is_not_the_applications_is_refused) {
    start();
    const uint32_t sector = SIM_LAYOUT->sector_size;
    const pqb_region hidden[] = {{SIM_LAYOUT->journal.offset, sector},
                                 {SIM_LAYOUT->bundles[0].offset, sector},
                                 {SECONDARY.offset - sector, 2 * sector},
                                 {SECONDARY.offset, SECONDARY.size + sector},
                                 {SECONDARY.offset + sector, 0U - sector}};
    for (size_t i = 0; i < COUNT_OF(hidden); i++) {
        expect_unchangeable(hidden[i].offset, hidden[i].size);
        assert_int_equal(pqb_app_flash_read(hidden[i].offset, scratch, hidden[i].size),
                         PQB_ERR_APP_USAGE);
    }
    expect_unchangeable(PRIMARY.offset, sector);
    expect_unchangeable(SECONDARY.offset + 1, sector);
    expect_unchangeable(SECONDARY.offset, sector + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_update_is_staged_and_confirmed_with_mcuboots_marks),
        cmocka_unit_test(an_unconfirmed_trial_keeps_its_backup),
        cmocka_unit_test(an_erase_after_confirming_holds_in_every_later_boot),
        cmocka_unit_test(an_owed_erase_outlives_a_power_cut),
        cmocka_unit_test(an_owed_erase_spares_what_the_library_staged_since),
        cmocka_unit_test(a_unit_is_written_once_and_padding_does_not_count),
        cmocka_unit_test(a_range_that_is_not_the_applications_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
