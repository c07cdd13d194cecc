/* What counts as a fault, what ends a row of them, and how a crash loop is slowed. */
#include <string.h>

#include "firmware/bootloader/faults.h"
#include "pqboot/app.h"
#include "tests/attest/fixture.h"

enum {
    LOAD_ACCESS = 5
};

static void crash(unsigned times) {
    for (unsigned i = 0; i < times; i++) {
        pqb_app_note_fault(LOAD_ACCESS, 0x20100200 + i);
        restart(PQB_CAUSE_FAULT);
    }
}

static void expect_faults(span image, uint32_t count, uint32_t cause, uint32_t address) {
    const pqb_claimed_faults claimed = expect_trusted(image).claims.faults;
    assert_int_equal(pqb_app_fault_count(), count);
    assert_int_equal(claimed.count, count);
    assert_int_equal(claimed.cause, cause);
    assert_int_equal(claimed.address, address);
}

TEST(evidence_has_the_count_and_the_last_cause_and_address) {
    start_services();
    expect_faults(V1, 0, 0, 0);
    crash(2);
    expect_faults(V1, 2, LOAD_ACCESS, 0x20100201);
    restart(PQB_CAUSE_WATCHDOG);
    expect_faults(V1, 3, PQB_FAULT_WATCHDOG, 0);
    restart(PQB_CAUSE_FAULT);
    expect_faults(V1, 4, PQB_FAULT_UNKNOWN, 0);
    pqb_app_note_fault(~(UINTPTR_MAX >> 1) | 7, 0x1234);
    pqb_app_note_fault(LOAD_ACCESS, 0x5678);
    restart(PQB_CAUSE_FAULT);
    expect_faults(V1, 5, PQB_FAULT_INTERRUPT, 0x1234);
}

TEST(a_development_device_claims_its_faults_too) {
    start_services();
    sim.inputs.development = true;
    crash(1);
    const pqb_claims claims = challenge(PQB_MEASURE_AT_BOOT).claims;
    assert_true(claims.development == 1 && claims.faults.count == 1);
}

TEST(a_sleep_a_restart_or_a_power_cut_ends_the_row_and_a_request_does_not) {
    static const pqb_cause endings[] = {PQB_CAUSE_WAKE, PQB_CAUSE_SOFTWARE, PQB_CAUSE_POWER_ON};
    start_services();
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        crash(3);
        sim.device.shared.mailbox =
            (pqb_mailbox){.magic = PQB_MAILBOX_MAGIC, .request = PQB_REQUEST_SEED};
        restart(PQB_CAUSE_SOFTWARE);
        assert_int_equal(pqb_app_fault_count(), 3);
        restart(endings[i]);
        expect_faults(V1, 0, 0, 0);
    }
}

TEST(the_application_can_end_the_row_and_begin_another) {
    start_services();
    crash(3);
    pqb_app_clear_faults();
    expect_faults(V1, 0, 0, 0);
    crash(2);
    assert_int_equal(pqb_app_fault_count(), 2);
}

TEST(no_image_is_blamed_for_the_faults_of_another) {
    start_services();
    crash(3);
    assert_int_equal(sim_stage(V2), PQB_OK);
    crash(1);
    expect_faults(V2, 0, 0, 0);
    crash(1);
    expect_faults(V1, 0, 0, 0);
}

TEST(under_a_bootloader_that_does_not_count_an_application_reads_none) {
    start_services();
    sim.device.shared.status.size = offsetof(pqb_status, faults);
    memset(&sim.device.shared.status.faults, 0xA5, sizeof(pqb_faults));
    assert_int_equal(pqb_app_fault_count(), 0);
}

static uint32_t slept;

static void note_sleep(void) {
    slept = sim.device.shared.sleep_milliseconds;
}

static uint32_t pause_length(void) {
    slept = 0;
    pqb_faults_pause(&sim.boot);
    return slept;
}

TEST(a_crash_loop_writes_no_flash_and_sleeps_ever_longer) {
    start_services();
    sim.port.sleep = note_sleep;
    sim.port.sleep_is_timed = true;
    const uint32_t operations = sim.operations;
    for (uint32_t count = 1; count <= 260; count++) {
        crash(1);
        assert_int_equal(pause_length(), count < 8 ? 0 : 1000U << pqb_min(count - 8, 12));
        if (slept != 0) {
            restart(PQB_CAUSE_WAKE);
            assert_int_equal(pause_length(), 0);
        }
        assert_int_equal(pqb_app_fault_count(), pqb_min(count, 255));
    }
    assert_int_equal(sim.operations, operations);
}

TEST(a_board_with_no_timer_is_never_put_to_sleep) {
    start_services();
    sim.port.sleep = note_sleep;
    crash(PQB_FAULTS_BEFORE_PAUSE);
    assert_int_equal(pause_length(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(evidence_has_the_count_and_the_last_cause_and_address),
        cmocka_unit_test(a_development_device_claims_its_faults_too),
        cmocka_unit_test(a_sleep_a_restart_or_a_power_cut_ends_the_row_and_a_request_does_not),
        cmocka_unit_test(the_application_can_end_the_row_and_begin_another),
        cmocka_unit_test(no_image_is_blamed_for_the_faults_of_another),
        cmocka_unit_test(under_a_bootloader_that_does_not_count_an_application_reads_none),
        cmocka_unit_test(a_crash_loop_writes_no_flash_and_sleeps_ever_longer),
        cmocka_unit_test(a_board_with_no_timer_is_never_put_to_sleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
