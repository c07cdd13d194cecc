/* The journal under replay, rewinding, erasure and wear. */
#include <string.h>

#include "tests/sim/records.h"
#include "tests/sim/steps.h"

static nor_flash *const flash = &sim.device.flash;
static const pqb_journal *const journal = &sim.boot.store.journal;
static sim_device earlier;

TEST(an_old_record_in_another_slot_is_reported_and_changes_nothing_else) {
    start();
    const uint32_t old = records_offset(journal->newest);
    sim_save(&earlier);
    update(V2);
    memcpy(flash->bytes + records_offset(journal->newest + 3), earlier.flash.bytes + old,
           journal->slot_size);
    expect_boot(PQB_CAUSE_WAKE, V2);
    assert_int_equal(STATUS.failure, PQB_ERR_JOURNAL_REPLAYED);
    assert_int_equal(STATUS.stored_threat, PQB_THREAT_HIGH);
    assert_int_equal(STATUS.counter, 2);
    expect_quiet_boot(PQB_CAUSE_WAKE, V2);
    assert_int_equal(STATUS.failure, PQB_NO_FAILURE);
}

TEST(an_old_record_with_a_new_number_is_ignored) {
    start();
    const uint32_t old = records_offset(journal->newest);
    sim_save(&earlier);
    update(V2);
    const uint32_t number = journal->newest + 1;
    uint8_t *forged = flash->bytes + records_offset(number);
    memcpy(forged, earlier.flash.bytes + old, journal->slot_size);
    memcpy(forged + PQB_RECORD_HEAD_SIZE - sizeof number, &number, sizeof number);
    expect_quiet_boot(PQB_CAUSE_WAKE, V2);
    assert_int_equal(STATUS.counter, 2);
}

TEST(no_one_damaged_record_undoes_a_rise_of_the_counter) {
    start();
    update(V2);
    sim_save(&earlier);
    for (uint32_t slot = 0; slot < journal->slots; slot++) {
        sim_restore(&earlier);
        flash->bytes[records_offset(slot) + PQB_RECORD_BASE_LENGTH - 1] ^= 1;
        nor_replace(flash, SIM_LAYOUT->primary, V1.data, V1.size);
        expect_refusal(PQB_ERR_IMAGE_COUNTER);
    }
}

TEST(another_devices_journal_counts_as_empty) {
    start();
    sim.device.secret[0] ^= 1;
    expect_refusal(PQB_ERR_JOURNAL_EMPTY);
}

TEST(a_flash_rewound_past_a_rotation_boots_nothing) {
    start();
    sim_save(&earlier);
    update(ROTATION);
    nor_copy(flash, &earlier.flash);
    expect_refusal(PQB_ERR_JOURNAL_REPLAYED);
    assert_int_equal(accept_upload(IMAGE(.counter = 9, .bundle = FIRST_BUNDLE)),
                     PQB_ERR_BUNDLE_RETIRED);
    assert_int_equal(nor_total(flash, SIM_LAYOUT->bundles[1]).erases, 0);
    assert_int_equal(accept_upload(ROTATION), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, ROTATION);
}

TEST(a_flash_rewound_into_a_rotations_trial_does_not_revert_to_the_retired_keys) {
    start();
    sim.port.counter_read = NULL; /* which would notice the rewind first */
    sim.port.counter_raise = NULL;
    install(ROTATION);
    sim_save(&earlier);
    assert_int_equal(sim_confirm(), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, ROTATION);
    nor_copy(flash, &earlier.flash);
    expect_boot(PQB_CAUSE_POWER_ON, ROTATION);
    assert_int_equal(STATUS.epoch, 2);
}

TEST(an_erased_journal_boots_nothing_until_recovery_and_then_runs_at_high) {
    start();
    nor_replace(flash, SIM_LAYOUT->journal, NULL, 0);
    assert_int_equal(sim_stage(ROTATION), PQB_OK);
    expect_refusal(PQB_ERR_JOURNAL_EMPTY);
    assert_int_equal(accept_upload(V2), PQB_ERR_BUNDLE_NEEDED);
    assert_int_equal(accept_upload(ROTATION), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, ROTATION);
    assert_int_equal(sim_confirm(), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, ROTATION);
    assert_int_equal(STATUS.update, PQB_UPDATE_CONFIRMED);
    assert_int_equal(STATUS.threat, PQB_THREAT_HIGH);
}

static uint8_t threat_in_force(void) {
    expect_boot(PQB_CAUSE_POWER_ON, V1);
    return STATUS.stored_threat;
}

TEST(once_a_boot_has_acted_on_a_torn_record_every_later_one_agrees) {
    unsigned seen[PQB_THREAT_COUNT] = {0};
    start();
    sim_save(&earlier);
    for (uint32_t round = 0; round < 400; round++) {
        sim_restore(&earlier);
        flash->random = round;
        assert_int_equal(sim_report_threat(PQB_THREAT_ELEVATED), SIM_RESET);
        sim_cut_power(2 + round % 3, true); /* in the record, or in a mark */
        assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), SIM_POWER_CUT);
        const uint8_t threat = threat_in_force();
        seen[threat]++;
        assert_int_equal(threat_in_force(), threat);
        assert_int_equal(threat_in_force(), threat);
    }
    assert_true(seen[PQB_THREAT_LOW] > 0 && seen[PQB_THREAT_ELEVATED] > 0);
}

TEST(a_cut_at_every_boot_never_erases_the_record_in_force) {
    for (uint32_t inside = 0; inside < 2; inside++) {
        start_with(&sim_geometries[3], FIRST_BUNDLE, V1);
        update(V2);
        sim.inputs.tamper = true;
        for (unsigned boots = 0; boots < 100; boots++) {
            sim_cut_power(3, inside); /* at the first mark */
            assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), SIM_POWER_CUT);
        }
        expect_boot(PQB_CAUSE_POWER_ON, V2);
        assert_int_equal(STATUS.counter, 2);
    }
}

TEST(a_worn_sector_of_the_journal_is_passed_over) {
    start();
    flash->sectors[SIM_LAYOUT->journal.offset / SIM_LAYOUT->sector_size + 3].worn = true;
    update(V2);
    update(ROTATION);
    assert_true(journal->newest > journal->slots);
}

TEST(used_up_record_numbers_refuse_an_update_before_the_swap) {
    start();
    sim.boot.store.journal.newest = UINT32_MAX - 2 * journal->slots - 4 * journal->sector_slots;
    sim.boot.store.journal.settled = sim.boot.store.journal.appending = false;
    assert_int_equal(pqb_store_commit(&sim.boot.store), PQB_OK);
    expect_drop(V2, PQB_ERR_JOURNAL_FULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_old_record_in_another_slot_is_reported_and_changes_nothing_else),
        cmocka_unit_test(an_old_record_with_a_new_number_is_ignored),
        cmocka_unit_test(no_one_damaged_record_undoes_a_rise_of_the_counter),
        cmocka_unit_test(another_devices_journal_counts_as_empty),
        cmocka_unit_test(a_flash_rewound_past_a_rotation_boots_nothing),
        cmocka_unit_test(
            a_flash_rewound_into_a_rotations_trial_does_not_revert_to_the_retired_keys),
        cmocka_unit_test(an_erased_journal_boots_nothing_until_recovery_and_then_runs_at_high),
        cmocka_unit_test(once_a_boot_has_acted_on_a_torn_record_every_later_one_agrees),
        cmocka_unit_test(a_cut_at_every_boot_never_erases_the_record_in_force),
        cmocka_unit_test(a_worn_sector_of_the_journal_is_passed_over),
        cmocka_unit_test(used_up_record_numbers_refuse_an_update_before_the_swap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
