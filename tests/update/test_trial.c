/* Installing an update, and how its trial ends. */
#include "pqboot/app.h"
#include "pqboot/try.h"
#include "tests/sim/steps.h"

static bool is_marked(pqb_region slot, pqb_mark mark) {
    return pqb_mark_is_set(&sim.boot.device.storage, slot, mark);
}

static void set_mark(pqb_region slot, pqb_mark mark) {
    assert_int_equal(pqb_mark_set(&sim.boot.device.storage, slot, mark), PQB_OK);
}

TEST(the_counter_rises_only_after_confirmation) {
    start();
    install(V2);
    assert_int_equal(STATUS.counter, 1);
    assert_int_equal(STATUS.watchdog_seconds, sim.boot.store.bundle.head.policy.watchdog_seconds);
    expect_boot(PQB_CAUSE_WAKE, V2);
    assert_true(STATUS.trial);
    assert_int_equal(STATUS.counter, 1);
    assert_int_equal(sim_confirm(), PQB_OK);
    expect_boot(PQB_CAUSE_POWER_ON, V2);
    assert_int_equal(STATUS.update, PQB_UPDATE_CONFIRMED);
    assert_int_equal(STATUS.counter, 2);
    assert_int_equal(STATUS.watchdog_seconds, 0);
    expect_quiet_boot(PQB_CAUSE_WATCHDOG, V2);
}

TEST(each_other_reset_reverts_a_trial_with_its_reason) {
    static const struct {
        pqb_cause cause;
        pqb_err reason;
        pqb_err reported; /* to the server */
    } resets[] = {{PQB_CAUSE_POWER_ON, PQB_ERR_TRIAL_UNCONFIRMED, PQB_ERR_TRIAL_INTERRUPTED},
                  {PQB_CAUSE_SOFTWARE, PQB_ERR_TRIAL_UNCONFIRMED, PQB_ERR_TRIAL_UNCONFIRMED},
                  {PQB_CAUSE_WATCHDOG, PQB_ERR_TRIAL_WATCHDOG, PQB_ERR_TRIAL_WATCHDOG},
                  {PQB_CAUSE_FAULT, PQB_ERR_TRIAL_FAULT, PQB_ERR_TRIAL_FAULT}};
    start();
    for (size_t i = 0; i < COUNT_OF(resets); i++) {
        install(V2);
        const pqb_status trial = STATUS;
        expect_revert(resets[i].cause, V1, resets[i].reason);
        assert_memory_equal(SIM_STATE->reverted, trial.image_digest, 32);
        assert_int_equal(STATUS.counter, 1);
        expect_quiet_boot(PQB_CAUSE_POWER_ON, V1);
        assert_int_equal(STATUS.last_failure, resets[i].reason);
        assert_int_equal(SIM_STATE->rejection.reason, resets[i].reported);
    }
}

TEST(wakes_and_mailbox_resets_continue_a_trial_up_to_the_limit) {
    start();
    for (unsigned trial = 0; trial < 2; trial++) {
        install(V2);
        assert_int_equal(sim_report_threat(PQB_THREAT_ELEVATED + trial), SIM_RESET);
        expect_boot(PQB_CAUSE_SOFTWARE, V2);
        for (unsigned wakes = 1; wakes < sim.boot.store.bundle.head.policy.trial_wakes; wakes++) {
            expect_quiet_boot(PQB_CAUSE_WAKE, V2);
            assert_true(STATUS.trial);
        }
        expect_revert(PQB_CAUSE_WAKE, V1, PQB_ERR_TRIAL_EXPIRED);
    }
}

TEST(a_wake_that_lost_its_count_reverts_a_trial) {
    start();
    install(V2);
    sim.device.retention[0] ^= 1;
    expect_revert(PQB_CAUSE_WAKE, V1, PQB_ERR_TRIAL_UNCONFIRMED);
    assert_int_equal(SIM_STATE->rejection.reason, PQB_ERR_TRIAL_INTERRUPTED);
}

TEST(the_recovery_input_ends_a_trial_and_begins_none) {
    start();
    install(V2);
    sim.inputs.recovery = true;
    expect_revert(PQB_CAUSE_WAKE, V1, PQB_ERR_TRIAL_UNCONFIRMED);
    assert_int_equal(SIM_STATE->rejection.reason, PQB_ERR_TRIAL_INTERRUPTED);
    assert_int_equal(sim_stage(V2), PQB_OK);
    expect_quiet_boot(PQB_CAUSE_SOFTWARE, V1);
}

TEST(a_stale_image_ok_confirms_nothing) {
    start();
    set_mark(SIM_LAYOUT->primary, PQB_MARK_IMAGE_OK);
    assert_int_equal(sim_stage(V2), PQB_OK);
    set_mark(SIM_LAYOUT->secondary, PQB_MARK_IMAGE_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, V2);
    assert_true(is_marked(SIM_LAYOUT->primary, PQB_MARK_MAGIC));
    assert_true(is_marked(SIM_LAYOUT->primary, PQB_MARK_COPY_DONE));
    assert_false(is_marked(SIM_LAYOUT->secondary, PQB_MARK_MAGIC));
    expect_revert(PQB_CAUSE_SOFTWARE, V1, PQB_ERR_TRIAL_UNCONFIRMED);
}

TEST(a_half_written_mark_does_not_block_a_revert) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_with(&sim_geometries[i], FIRST_BUNDLE, V1);
        install(V2);
        const pqb_layout *layout = SIM_LAYOUT;
        const pqb_mark_image mark = pqb_trailer_mark(PQB_MARK_IMAGE_OK, layout->write_unit);
        sim.device.flash.bytes[layout->primary.offset + layout->primary.size - mark.from_end] =
            0x31;
        expect_revert(PQB_CAUSE_POWER_ON, V1, PQB_ERR_TRIAL_UNCONFIRMED);
        update(V2);
    }
}

TEST(an_interrupted_revert_never_confirms) {
    start();
    install(V2);
    sim_cut_power(12, true);
    assert_int_equal(sim_boot(PQB_CAUSE_WATCHDOG), SIM_POWER_CUT);
    set_mark(SIM_LAYOUT->primary, PQB_MARK_IMAGE_OK);
    expect_boot(PQB_CAUSE_POWER_ON, V1);
    assert_int_equal(STATUS.update, PQB_UPDATE_REVERTED);
    assert_int_equal(STATUS.last_failure, PQB_ERR_TRIAL_WATCHDOG);
    assert_int_equal(STATUS.counter, 1);
}

TEST(a_low_battery_postpones_an_install_but_a_begun_swap_and_a_revert_finish) {
    start();
    assert_int_equal(sim_stage(V2), PQB_OK);
    sim.inputs.battery = 29;
    expect_quiet_boot(PQB_CAUSE_SOFTWARE, V1);
    assert_int_equal(STATUS.update, PQB_UPDATE_POSTPONED);
    sim.inputs.battery = 30;
    sim_cut_power(30, true);
    assert_int_equal(sim_boot(PQB_CAUSE_WAKE), SIM_POWER_CUT);
    sim.inputs.battery = 0;
    expect_boot(PQB_CAUSE_POWER_ON, V2);
    assert_true(STATUS.trial);
    assert_int_equal(STATUS.counter, 1);
    expect_revert(PQB_CAUSE_WATCHDOG, V1, PQB_ERR_TRIAL_WATCHDOG);
}

TEST(an_old_image_is_refused_before_the_swap) {
    start();
    update(V2);
    expect_drop(V1, PQB_ERR_IMAGE_COUNTER);
}

TEST(only_the_counter_orders_images_and_an_equal_one_passes) {
    start();
    update(IMAGE(.version = 1, .build = 7, .counter = 1));
    assert_int_equal(STATUS.version.build, 7);
    update(IMAGE(.version = 0, .build = 6, .counter = 1));
    assert_int_equal(STATUS.version.build, 6);
    expect_drop(IMAGE(.version = 9, .counter = 0), PQB_ERR_IMAGE_COUNTER);
}

TEST(an_update_that_is_cut_short_or_from_other_keys_is_dropped) {
    start();
    expect_drop((span){V2.data, 1000}, PQB_ERR_IMAGE_SIZE);
    expect_drop(IMAGE(.counter = 2, .keys = 1), PQB_ERR_IMAGE_HYBRID);
    expect_drop((span){V2.data + 1, 1000}, PQB_ERR_IMAGE_ABSENT);
}

TEST(a_factory_image_that_never_booted_is_kept_as_the_backup) {
    sim_provision(&sim_usual, FIRST_BUNDLE, V1);
    install(V2);
    expect_revert(PQB_CAUSE_WATCHDOG, V1, PQB_ERR_TRIAL_WATCHDOG);
}

static pqb_err stage_the_rest(const void *argument) {
    const uint32_t done = *(const uint32_t *)argument;
    PQB_TRY(pqb_app_stage_begin(done));
    for (uint32_t at = done; at < V2.size; at += 77) {
        PQB_TRY(pqb_app_stage_write(V2.data + at, V2.size - at < 77 ? (uint32_t)V2.size - at : 77));
    }
    return pqb_app_request_install();
}

TEST(staging_resumes_after_a_cut_and_is_refused_on_trial) {
    start();
    sim_cut_power(14, true);
    assert_int_equal(sim_stage(V2), SIM_POWER_CUT);
    expect_quiet_boot(PQB_CAUSE_POWER_ON, V1);
    assert_int_equal(sim_run(stage_the_rest, &SIM_LAYOUT->sector_size), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, V2);
    assert_int_equal(sim_stage(V1), PQB_ERR_APP_ON_TRIAL);
}

TEST(a_bundle_alone_waits_for_the_battery_only_as_a_check_in_does) {
    start();
    assert_int_equal(sim_stage(PAPER_FILE), PQB_OK);
    sim.inputs.battery = 19;
    expect_quiet_boot(PQB_CAUSE_SOFTWARE, V1);
    assert_int_equal(STATUS.update, PQB_UPDATE_POSTPONED);
    sim.inputs.battery = 20;
    expect_boot(PQB_CAUSE_SOFTWARE, V1);
    assert_int_equal(STATUS.update, PQB_UPDATE_INSTALLED);
}

TEST(junk_that_claims_a_releases_digest_is_not_dropped_under_its_label) {
    const span release = IMAGE(.version = 0, .payload_size = 14000);
    AUTO_BUFFER junk = {0};
    buffer_append(&junk, release.data, release.size);
    junk.data[9000] ^= 1;
    start();
    expect_drop(span_of(&junk), PQB_ERR_IMAGE_DIGEST);
    assert_memory_not_equal(SIM_STATE->rejection.label, digest_of(release), PQB_LABEL_SIZE);
    expect_drop(release, PQB_ERR_IMAGE_COUNTER);
    assert_memory_equal(SIM_STATE->rejection.label, digest_of(release), PQB_LABEL_SIZE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_counter_rises_only_after_confirmation),
        cmocka_unit_test(each_other_reset_reverts_a_trial_with_its_reason),
        cmocka_unit_test(wakes_and_mailbox_resets_continue_a_trial_up_to_the_limit),
        cmocka_unit_test(a_wake_that_lost_its_count_reverts_a_trial),
        cmocka_unit_test(the_recovery_input_ends_a_trial_and_begins_none),
        cmocka_unit_test(a_stale_image_ok_confirms_nothing),
        cmocka_unit_test(a_half_written_mark_does_not_block_a_revert),
        cmocka_unit_test(an_interrupted_revert_never_confirms),
        cmocka_unit_test(a_low_battery_postpones_an_install_but_a_begun_swap_and_a_revert_finish),
        cmocka_unit_test(an_old_image_is_refused_before_the_swap),
        cmocka_unit_test(only_the_counter_orders_images_and_an_equal_one_passes),
        cmocka_unit_test(an_update_that_is_cut_short_or_from_other_keys_is_dropped),
        cmocka_unit_test(a_factory_image_that_never_booted_is_kept_as_the_backup),
        cmocka_unit_test(staging_resumes_after_a_cut_and_is_refused_on_trial),
        cmocka_unit_test(a_bundle_alone_waits_for_the_battery_only_as_a_check_in_does),
        cmocka_unit_test(junk_that_claims_a_releases_digest_is_not_dropped_under_its_label),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
