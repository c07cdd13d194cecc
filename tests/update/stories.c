#include "tests/update/stories.h"

#include "lib/format/ratchet_record.h"
#include "lib/store/edit.h"
#include "tests/sim/records.h"

static story_files factory_fresh(const sim_geometry *geometry) {
    sim_provision(geometry, FIRST_BUNDLE, V1);
    return (story_files){.before = V1, .after = V1};
}

static story_files larger_image(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, V1);
    return (story_files){V1, V2, V2};
}

static story_files forged_image(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, V1);
    return (story_files){V1, V1, IMAGE(.version = 2, .counter = 2, .keys = 1)};
}

static story_files on_trial(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, V1);
    install(V2);
    return (story_files){.before = V1, .after = V2};
}

static story_files damaged_with_backup(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, V1);
    update(IMAGE(.version = 2, .counter = 1));
    damage(SIM_LAYOUT->primary, 100);
    return (story_files){.before = V1, .after = V1};
}

static story_files damaged_with_staged(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, V1);
    nor_replace(&sim.device.flash, SIM_LAYOUT->secondary, ROTATION.data, ROTATION.size);
    damage(SIM_LAYOUT->primary, 100);
    return (story_files){.before = ROTATION, .after = ROTATION};
}

static story_files new_keys(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, V1);
    assert_int_equal(sim_stage(ROTATION), PQB_OK);
    return (story_files){.before = V1, .after = ROTATION};
}

static story_files new_keys_on_trial(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, V1);
    install(ROTATION);
    return (story_files){.before = V1, .after = ROTATION};
}

static story_files new_policy(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, V1);
    assert_int_equal(sim_report_threat(PQB_THREAT_ELEVATED), SIM_RESET);
    expect_boot(PQB_CAUSE_SOFTWARE, V1);
    return (story_files){V1, V1, PAPER_FILE};
}

/* The first sector keeps the head of a file that was given up. */
static story_files stale_first_sector(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, V1);
    nor_replace(&sim.device.flash, SIM_LAYOUT->secondary, LONG_IMAGE.data, geometry->sector_size);
    return (story_files){V1, V2, V2};
}

/* It keeps part of a backup. */
static story_files much_shorter_image(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, LONG_IMAGE);
    install(V2);
    expect_revert(PQB_CAUSE_WATCHDOG, LONG_IMAGE, PQB_ERR_TRIAL_WATCHDOG);
    return (story_files){LONG_IMAGE, V2, V2};
}

/* Every sector of the journal has old records, and the last is in use. The image shrinks. */
static story_files full_journal(const sim_geometry *geometry) {
    const pqb_journal *journal = &sim.boot.store.journal;
    start_with(geometry, FIRST_BUNDLE, V1);
    update(V2);
    const uint32_t sectors =
        (SIM_LAYOUT->journal.size - pqb_ratchet_region(SIM_LAYOUT).size) / SIM_LAYOUT->sector_size;
    while (journal->newest < journal->slots ||
           journal->newest % journal->slots < (sectors - 1) * journal->sector_slots) {
        pqb_store_edit(&sim.boot.store)->last_failure ^= PQB_ERR_IMAGE_ABSENT;
        assert_int_equal(pqb_store_commit(&sim.boot.store), PQB_OK);
    }
    const span smaller = IMAGE(.version = 3, .counter = 3);
    assert_int_equal(sim_stage(smaller), PQB_OK);
    return (story_files){.before = V2, .after = smaller};
}

static story_files released_journal(const sim_geometry *geometry) {
    const story_files files = full_journal(geometry);
    records_make_released();
    return files;
}

static story_files released_on_trial(const sim_geometry *geometry) {
    const story_files files = new_keys_on_trial(geometry);
    records_make_released();
    return files;
}

const story stories[STORY_COUNT] = {
    {"first boot", factory_fresh, .cause = PQB_CAUSE_POWER_ON},
    {"install", larger_image, PQB_CAUSE_SOFTWARE, .confirms = true},
    {"install, then hang", larger_image, .cause = PQB_CAUSE_SOFTWARE},
    {"drop", forged_image, PQB_CAUSE_SOFTWARE, .confirms = true},
    {"confirm", on_trial, .confirms = true, .in_trial = true},
    {"revert", on_trial, .in_trial = true},
    {"fall back to backup", damaged_with_backup, .cause = PQB_CAUSE_POWER_ON},
    {"fall back to staged", damaged_with_staged, PQB_CAUSE_POWER_ON, .confirms = true},
    {"key rotation", new_keys, PQB_CAUSE_SOFTWARE, .confirms = true},
    {"revert a rotation", new_keys_on_trial, .in_trial = true},
    {"bundle alone", new_policy, PQB_CAUSE_SOFTWARE, .confirms = true},
    {"journal wrap-around", full_journal, PQB_CAUSE_SOFTWARE, .confirms = true, .wraps = true},
    {"released journal", released_journal, PQB_CAUSE_SOFTWARE, .confirms = true, .wraps = true},
    {"released, on trial", released_on_trial, .confirms = true, .in_trial = true},
    {"second sector", stale_first_sector, PQB_CAUSE_SOFTWARE, .confirms = true, .sector = 1},
    {"second, shorter", much_shorter_image, PQB_CAUSE_SOFTWARE, .confirms = true, .sector = 1},
    {"second, bundle", new_policy, PQB_CAUSE_SOFTWARE, .confirms = true, .sector = 1},
};
