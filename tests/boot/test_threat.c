/* What raises the threat level, and that it stays raised. */
#include "tests/sim/steps.h"

static void post_report(uint32_t level) {
    pqb_mailbox *mailbox = &sim.device.shared.mailbox;
    mailbox->magic = PQB_MAILBOX_MAGIC;
    mailbox->request = PQB_REQUEST_REPORT_THREAT;
    mailbox->argument = level;
}

TEST(tamper_forces_admission_and_a_lasting_high_level) {
    start();
    sim.inputs.tamper = true;
    expect_boot(PQB_CAUSE_WAKE, V1);
    assert_int_equal(STATUS.failure, PQB_ERR_THREAT_TAMPER);
    assert_true(STATUS.admission);
    expect_quiet_boot(PQB_CAUSE_WAKE, V1);
    assert_true(STATUS.admission);
    sim.inputs.tamper = false;
    sim.inputs.battery = 0;
    expect_quiet_boot(PQB_CAUSE_POWER_ON, V1);
    assert_int_equal(STATUS.threat, PQB_THREAT_HIGH);
    assert_int_equal(STATUS.mode, PQB_MODE_PQC);
}

TEST(tamper_is_stored_even_if_nothing_boots) {
    start();
    damage(SIM_LAYOUT->primary, 100);
    sim.inputs.tamper = true;
    expect_refusal(PQB_ERR_IMAGE_DIGEST);
    sim.inputs.tamper = false;
    expect_refusal(PQB_ERR_IMAGE_DIGEST);
    assert_int_equal(STATUS.stored_threat, PQB_THREAT_HIGH);
}

TEST(the_boards_level_applies_but_is_not_stored) {
    start();
    sim.inputs.battery = 0;
    sim.inputs.threat = PQB_THREAT_ELEVATED;
    expect_quiet_boot(PQB_CAUSE_WAKE, V1);
    assert_in_range(STATUS.mode, PQB_MODE_HYBRID, PQB_MODE_PQC);
    sim.inputs.threat = (pqb_threat)77;
    expect_quiet_boot(PQB_CAUSE_WAKE, V1);
    assert_int_equal(STATUS.threat, PQB_THREAT_HIGH);
    sim.inputs.threat = PQB_THREAT_LOW;
    expect_quiet_boot(PQB_CAUSE_WAKE, V1);
    assert_int_equal(STATUS.mode, PQB_MODE_SEALED);
}

TEST(a_missing_battery_reading_counts_as_full) {
    start();
    sim.inputs.battery = 256;
    expect_quiet_boot(PQB_CAUSE_POWER_ON, V1);
    assert_int_equal(STATUS.battery, 100);
}

TEST(an_applications_report_is_taken_once_and_outlives_the_power) {
    start();
    *sim_retained(PQB_RETAINED_UNRAISED) = 1;
    assert_int_equal(sim_report_threat(PQB_THREAT_ELEVATED), SIM_RESET);
    expect_boot(PQB_CAUSE_SOFTWARE, V1);
    assert_int_equal(STATUS.cause, PQB_CAUSE_MAILBOX);
    assert_int_equal(*sim_retained(PQB_RETAINED_UNRAISED), 0);
    expect_quiet_boot(PQB_CAUSE_SOFTWARE, V1);
    assert_int_equal(STATUS.cause, PQB_CAUSE_SOFTWARE);
    expect_quiet_boot(PQB_CAUSE_POWER_ON, V1);
    assert_int_equal(STATUS.stored_threat, PQB_THREAT_ELEVATED);
}

TEST(the_mailbox_cannot_lower_the_level_or_wrap_it_around) {
    start();
    post_report(256);
    expect_boot(PQB_CAUSE_SOFTWARE, V1);
    assert_int_equal(STATUS.stored_threat, PQB_THREAT_HIGH);
    post_report(PQB_THREAT_LOW);
    expect_quiet_boot(PQB_CAUSE_SOFTWARE, V1);
    assert_int_equal(STATUS.stored_threat, PQB_THREAT_HIGH);
}

TEST(each_failed_check_raises_the_level_by_one) {
    start();
    for (unsigned failures = 1; failures <= 3; failures++) {
        const span other = IMAGE(.version = failures + 1, .counter = 1);
        nor_replace(&sim.device.flash, SIM_LAYOUT->primary, other.data, other.size);
        expect_boot(PQB_CAUSE_WAKE, other);
        assert_true(STATUS.admission);
        assert_int_equal(STATUS.stored_threat, failures < 2 ? failures : PQB_THREAT_HIGH);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tamper_forces_admission_and_a_lasting_high_level),
        cmocka_unit_test(tamper_is_stored_even_if_nothing_boots),
        cmocka_unit_test(the_boards_level_applies_but_is_not_stored),
        cmocka_unit_test(a_missing_battery_reading_counts_as_full),
        cmocka_unit_test(an_applications_report_is_taken_once_and_outlives_the_power),
        cmocka_unit_test(the_mailbox_cannot_lower_the_level_or_wrap_it_around),
        cmocka_unit_test(each_failed_check_raises_the_level_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
