/* The journal's versions: the released one, newer minor ones and newer major ones. */
#include <string.h>

#include "tests/sim/records.h"
#include "tests/sim/steps.h"

enum {
    BASE = PQB_RECORD_BASE_LENGTH,
    AT_MAJOR = 4,
    AT_MINOR = 5,
    TEARS = 6,
};

/* Here a long record needs two sectors. */
static const sim_geometry small_sectors[] = {
    {512, 1, 0xFF, false, false, false, 24 << 10, 4, 8, 0},
    {512, 32, 0x00, true, false, false, 24 << 10, 4, 9, 0},
    {1024, 256, 0xFF, true, false, false, 24 << 10, 2, 8, 0},
};

static nor_flash *const flash = &sim.device.flash;
static sim_device earlier;

static void on_every_geometry(void (*test)(const sim_geometry *)) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        test(&sim_geometries[i]);
    }
    for (size_t i = 0; i < COUNT_OF(small_sectors); i++) {
        test(&small_sectors[i]);
    }
}

static pqb_journal opened(void) {
    pqb_journal journal;
    assert_int_equal(records_open(&journal), PQB_OK);
    return journal;
}

static const uint8_t *in_force(void) {
    return flash->bytes + opened().live.offset;
}

static pqb_err commit(const void *state) {
    pqb_journal journal = opened();
    return pqb_journal_commit(&journal, state);
}

static bool is_state(const pqb_state *state) {
    const pqb_journal journal = opened();
    return memcmp(&journal.state, state, sizeof *state) == 0;
}

/* No byte of a field is zero, and no two fields are alike. */
static pqb_state patterned_state(void) {
    pqb_state state;
    for (size_t i = 0; i < sizeof state; i++) {
        ((uint8_t *)&state)[i] = (uint8_t)(i % 251 + 1);
    }
    memset(state.bundle.reserved, 0, sizeof state.bundle.reserved);
    memset(state.previous_bundle.reserved, 0, sizeof state.previous_bundle.reserved);
    return state;
}

/* The first release stored its state as it lay in RAM, in the 396 bytes that still start it. */
TEST(every_field_is_where_each_version_has_it) {
    const pqb_state state = patterned_state();
    start();
    assert_int_equal(commit(&state), PQB_OK);
    assert_true(is_state(&state));
    assert_memory_equal(in_force(), "PQBJ\x02\x00\xB8\x01", 8);
    assert_memory_equal(in_force() + 12, "\x01\xFC", 2);
    assert_memory_equal(in_force() + 266, "\x02\x8C", 2);

    records_make_released();
    assert_memory_equal(in_force(), "PQBJ\x01\x00\xB8\x01", 8);
    assert_memory_equal(in_force() + 12, &state, 396);
    assert_true(is_state(&state));
}

TEST(the_factory_writes_what_a_released_bootloader_reads) {
    sim_provision(&sim_usual, FIRST_BUNDLE, V1);
    const pqb_journal journal = opened();
    assert_memory_equal(in_force(), "PQBJ\x01\x00\xB8\x01", 8);
    assert_memory_equal(in_force() + 12, &journal.state, 396);
}

static void start_released(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, V1);
    update(V2);
    assert_int_equal(sim_report_threat(PQB_THREAT_ELEVATED), SIM_RESET);
    expect_boot(PQB_CAUSE_SOFTWARE, V2);
    records_make_released();
}

static void carry_forward(const sim_geometry *geometry) {
    start_released(geometry);
    expect_quiet_boot(PQB_CAUSE_POWER_ON, V2);
    assert_false(STATUS.admission);
    assert_int_equal(STATUS.counter, 2);
    assert_int_equal(STATUS.stored_threat, PQB_THREAT_ELEVATED);

    assert_int_equal(sim_report_threat(PQB_THREAT_HIGH), SIM_RESET);
    expect_boot(PQB_CAUSE_SOFTWARE, V2);
    /* A released bootloader notices no other length, and refuses this record's version. */
    assert_memory_equal(in_force(), "PQBJ\x02\x00\xB8\x01", 8);
    nor_replace(flash, SIM_LAYOUT->secondary, NULL, 0);
    nor_replace(flash, SIM_LAYOUT->primary, V1.data, V1.size);
    expect_refusal(PQB_ERR_IMAGE_COUNTER);
}

TEST(a_released_journal_is_read_and_carried_forward_at_its_first_change) {
    on_every_geometry(carry_forward);
}

TEST(a_swap_that_a_released_bootloader_began_is_finished) {
    start();
    assert_int_equal(sim_stage(V2), PQB_OK);
    sim_save(&earlier);
    unsigned mid_swap = 0;
    for (uint32_t cut = 1;; cut++) {
        sim_restore(&earlier);
        sim_cut_power(cut, false);
        if (sim_boot(PQB_CAUSE_SOFTWARE) != SIM_POWER_CUT ||
            opened().state.phase == PQB_PHASE_TRIAL) {
            break;
        }
        records_make_released();
        mid_swap += opened().state.move.step != 0;
        expect_boot(PQB_CAUSE_POWER_ON, V2);
        expect_revert(PQB_CAUSE_WATCHDOG, V1, PQB_ERR_TRIAL_WATCHDOG);
    }
    sim.cut_at = 0;
    assert_true(mid_swap > 0);
}

TEST(a_released_record_that_is_put_back_loses_in_every_slot) {
    static sim_device later;
    start();
    records_make_released();
    const pqb_journal old = opened();
    sim_save(&earlier);
    update(V2);
    sim_save(&later);
    for (uint32_t slot = 0; slot < old.slots; slot++) {
        sim_restore(&later);
        memcpy(flash->bytes + records_offset(slot), earlier.flash.bytes + old.live.offset,
               old.live.size);
        const pqb_journal journal = opened();
        assert_int_equal(journal.state.counter, 2);
        assert_int_equal(pqb_journal_saw_replay(&journal), slot != old.newest % old.slots);
    }
    nor_free(&later.flash);
}

/* After a cut the state is the old one or the new, and the next commit makes that certain. */
static void judge_cut(const pqb_state *before, const pqb_state *after, uint32_t length) {
    pqb_journal journal = opened();
    const pqb_state found = journal.state;
    assert_true(memcmp(&found, before, sizeof found) == 0 ||
                memcmp(&found, after, sizeof found) == 0);
    assert_int_equal(pqb_journal_commit(&journal, &found), PQB_OK);
    for (unsigned boots = 0; boots < 2; boots++) {
        nor_drift(flash);
        assert_true(is_state(&found));
    }
    assert_true(records_keep_sections(length));
}

/* Cuts before and inside each operation of a commit that raises the counter, and then makes it. */
static void cut_a_commit_everywhere(uint32_t length, unsigned tears) {
    const pqb_state before = opened().state;
    pqb_state after = before;
    after.counter++;
    sim_save(&earlier);
    for (uint32_t point = 0;; point++) {
        sim_restore(&earlier);
        flash->random = point;
        sim_cut_power(1 + point / tears, point % tears != 0);
        if (sim_run(commit, &after) != SIM_POWER_CUT) {
            sim.cut_at = 0;
            assert_true(point >= 8 * tears && is_state(&after));
            return;
        }
        nor_drift(flash);
        judge_cut(&before, &after, length);
    }
}

static void cut_the_carrying_forward(const sim_geometry *geometry) {
    start_released(geometry);
    cut_a_commit_everywhere(BASE, TEARS);
    assert_int_equal(in_force()[AT_MAJOR], 2);
}

TEST(no_power_cut_spoils_the_carrying_forward) {
    on_every_geometry(cut_the_carrying_forward);
}

static void cut_the_longest_records(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, V1);
    records_add(2, 1, records_longest());
    for (uint32_t round = 0; round < 3; round++) {
        cut_a_commit_everywhere(records_longest(), 2);
    }
}

TEST(no_power_cut_spoils_the_longest_record_that_a_layout_holds) {
    on_every_geometry(cut_the_longest_records);
}

static void live_with_newer_minor(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, V1);
    sim_save(&earlier);
    const uint32_t longest = records_longest();
    /* At 504 bytes, a record fits a small sector and its marks do not. */
    const uint32_t lengths[] = {BASE + 2, pqb_min(504, longest), longest};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        sim_restore(&earlier);
        records_add(2, 7, lengths[i]);
        expect_quiet_boot(PQB_CAUSE_POWER_ON, V1);
        update(V2);
        assert_int_equal(STATUS.counter, 2);
        assert_true(records_keep_sections(lengths[i]));
        assert_int_equal(in_force()[AT_MINOR], PQB_RECORD_MINOR);
    }
}

TEST(a_newer_minor_version_is_read_and_its_sections_outlive_an_update) {
    on_every_geometry(live_with_newer_minor);
}

TEST(sections_that_were_damaged_since_the_boot_are_not_signed_again) {
    start();
    const uint32_t offset = records_add(2, 1, 500);
    pqb_journal journal = opened();
    const pqb_state state = patterned_state();
    flash->bytes[offset + 20] ^= 1;
    assert_int_equal(pqb_journal_commit(&journal, &state), PQB_ERR_FLASH_READ);
}

static void expect_version_refused(void) {
    const uint32_t operations = sim.operations;
    const pqb_state state = patterned_state();
    pqb_journal journal;
    expect_refusal(PQB_ERR_JOURNAL_VERSION);
    assert_int_equal(records_open(&journal), PQB_ERR_JOURNAL_VERSION);
    assert_int_equal(pqb_journal_commit(&journal, &state), PQB_ERR_JOURNAL_VERSION);
    assert_int_equal(sim.operations, operations);
}

TEST(a_newer_major_version_is_refused_at_any_length_and_never_written_over) {
    static const uint32_t lengths[] = {BASE, BASE + 3, PQB_RECORD_MAX_LENGTH, 1057, 4000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        start();
        records_add(3, 0, lengths[i]);
        expect_version_refused();
    }
}

TEST(a_newer_major_version_is_refused_without_its_marks_or_in_another_slot) {
    start();
    const uint32_t offset = records_add(3, 0, BASE);
    memset(flash->bytes + offset + BASE, SIM_LAYOUT->erased, 16);
    expect_version_refused();
    flash->bytes[offset + 8]++;
    records_sign(offset);
    expect_version_refused();
}

TEST(a_newer_major_version_that_is_not_authentic_is_only_damage) {
    start();
    flash->bytes[records_add(3, 0, 4000) + 3900] ^= 1;
    expect_quiet_boot(PQB_CAUSE_POWER_ON, V1);
}

TEST(an_authentic_record_that_breaks_the_rules_is_refused) {
    /* An offset and its new byte, in a record whose first section is an unknown one of 8 bytes. */
    static const uint16_t changes[][2] = {{AT_MAJOR, 0}, {AT_MAJOR, 1}, {12, 1},   {13, 7},
                                          {22, 9},       {276, 9},      {277, 141}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        start();
        const uint32_t offset = records_add(2, 1, BASE + 10);
        flash->bytes[offset + changes[i][0]] = (uint8_t)changes[i][1];
        records_sign(offset);
        expect_version_refused();
    }
    start();
    records_add(2, 1, PQB_RECORD_MAX_LENGTH + 1);
    expect_version_refused();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_is_where_each_version_has_it),
        cmocka_unit_test(the_factory_writes_what_a_released_bootloader_reads),
        cmocka_unit_test(a_released_journal_is_read_and_carried_forward_at_its_first_change),
        cmocka_unit_test(a_swap_that_a_released_bootloader_began_is_finished),
        cmocka_unit_test(a_released_record_that_is_put_back_loses_in_every_slot),
        cmocka_unit_test(no_power_cut_spoils_the_carrying_forward),
        cmocka_unit_test(no_power_cut_spoils_the_longest_record_that_a_layout_holds),
        cmocka_unit_test(a_newer_minor_version_is_read_and_its_sections_outlive_an_update),
        cmocka_unit_test(sections_that_were_damaged_since_the_boot_are_not_signed_again),
        cmocka_unit_test(a_newer_major_version_is_refused_at_any_length_and_never_written_over),
        cmocka_unit_test(a_newer_major_version_is_refused_without_its_marks_or_in_another_slot),
        cmocka_unit_test(a_newer_major_version_that_is_not_authentic_is_only_damage),
        cmocka_unit_test(an_authentic_record_that_breaks_the_rules_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
