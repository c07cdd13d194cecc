/* With no entropy, one nonce and the same claims, check-ins must still all differ. */
#include <string.h>

#include "lib/attest/job.h"
#include "lib/update/update.h"
#include "tests/attest/fixture.h"

enum {
    MAX_SEEN = 256,
    SAMPLE_SIZE = 32,
};

static uint8_t seen[MAX_SEEN][SAMPLE_SIZE];
static size_t seen_count;

/* Takes the start of `enc` from a check-in, or the end of the signature from evidence. */
static pqb_err expect_new_or_cut(pqb_request request) {
    const pqb_err result = serve(request, 0, NONCE);
    if (result == SIM_POWER_CUT) {
        return result;
    }
    assert_int_equal(result, PQB_OK);
    const size_t offset = request == PQB_REQUEST_EVIDENCE ? harness.answer.size - 1000 : 1;
    assert_true(seen_count < MAX_SEEN);
    assert_null(memmem(seen, seen_count * SAMPLE_SIZE, harness.buffer + offset, SAMPLE_SIZE));
    memcpy(seen[seen_count++], harness.buffer + offset, SAMPLE_SIZE);
    return result;
}

static void expect_new(void) {
    assert_int_equal(expect_new_or_cut(PQB_REQUEST_CHECKIN_SEAL), PQB_OK);
}

static int start_device(__attribute__((unused)) void **state) {
    seen_count = 0;
    start_services();
    restart(PQB_CAUSE_POWER_ON);
    return 0;
}

TEST(nothing_repeats_across_power_cuts) {
    static const pqb_cause causes[] = {PQB_CAUSE_POWER_ON, PQB_CAUSE_POWER_ON, PQB_CAUSE_WAKE};
    uint64_t random = 1;
    unsigned cuts = 0;
    expect_new();
    for (unsigned round = 0; round < 120; round++) {
        sim_cut_power(1 + nor_random(&random) % 6, nor_random(&random) % 4 != 0);
        const bool cut = expect_new_or_cut(PQB_REQUEST_CHECKIN_SEAL) == SIM_POWER_CUT;
        sim.cut_at = 0;
        cuts += cut;
        restart(cut ? PQB_CAUSE_POWER_ON : causes[nor_random(&random) % COUNT_OF(causes)]);
    }
    assert_true(cuts > 20 && seen_count > 40);
}

TEST(a_batch_costs_one_record_however_it_is_used) {
    expect_new();
    const uint32_t operations = sim.operations;
    for (unsigned round = 0; round < 5; round++) {
        expect_new();
        assert_int_equal(serve(PQB_REQUEST_REPORT_THREAT, PQB_THREAT_LOW, NONCE), PQB_OK);
        assert_int_equal(expect_new_or_cut(PQB_REQUEST_EVIDENCE), PQB_OK);
        restart(PQB_CAUSE_WAKE);
    }
    assert_int_equal(sim.operations, operations);
}

TEST(a_changed_index_is_not_believed) {
    expect_new();
    expect_new();
    sim_retained(PQB_RETAINED_SEQUENCE)[offsetof(pqb_sequence, index)]--;
    expect_new();
}

TEST(an_authentic_index_of_another_batch_or_era_is_not_believed) {
    expect_new();
    const pqb_service_record *record = &SIM_STATE->services;
    for (unsigned other_era = 0; other_era < 2; other_era++) {
        const uint32_t batch = record->batch;
        const pqb_draw old = {.counter = {record->era - other_era, batch - !other_era, 0}};
        pqb_retention_store(&sim.boot.device, PQB_RETAINED_SEQUENCE, &old, sizeof old);
        expect_new();
        assert_int_equal(record->batch, batch + 1);
    }
}

TEST(a_board_with_no_retention_ram_attests_but_cannot_check_in) {
    sim.port.retention = NULL;
    assert_int_equal(expect_new_or_cut(PQB_REQUEST_EVIDENCE), PQB_OK);
    assert_int_equal(expect_new_or_cut(PQB_REQUEST_EVIDENCE), PQB_OK);
    assert_int_equal(serve(PQB_REQUEST_CHECKIN_SEAL, 0, NONCE), PQB_ERR_CHECKIN_RETENTION);
}

static void lose_journal_and_recover(void) {
    assert_int_equal(sim_stage(IMAGE(.version = 1, .counter = 1, .bundle = FIRST_BUNDLE)), PQB_OK);
    nor_replace(&sim.device.flash, SIM_LAYOUT->journal, "", 0);
    assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_ERR_JOURNAL_EMPTY);
    assert_int_equal(pqb_update_accept(&sim.boot.updater, SIM_LAYOUT->secondary.offset), PQB_OK);
    restart(PQB_CAUSE_SOFTWARE);
    assert_int_equal(sim_confirm(), PQB_OK);
    restart(PQB_CAUSE_POWER_ON);
}

TEST(nothing_repeats_after_the_journal_is_lost) {
    for (unsigned round = 0; round < 3; round++) {
        lose_journal_and_recover();
        expect_new();
    }
}

static void some_entropy(__attribute__((unused)) void *context, uint8_t out[PQB_ENTROPY_SIZE]) {
    out[PQB_ENTROPY_SIZE - 1] = 1;
}

/* Rewinding flash and RAM alike is the one way to repeat the counter. */
TEST(a_repeated_counter_still_differs_by_message_and_entropy) {
    sim_device before = {0};
    sim_save(&before);
    expect_new();
    for (unsigned round = 0; round < 2; round++) {
        sim_restore(&before);
        sim.inputs.battery = round == 0 ? 100 : 90;
        restart(PQB_CAUSE_POWER_ON);
        harness.service.entropy = round == 0 ? some_entropy : NULL;
        expect_new();
    }
    nor_free(&before.flash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(nothing_repeats_across_power_cuts, start_device),
        cmocka_unit_test_setup(a_batch_costs_one_record_however_it_is_used, start_device),
        cmocka_unit_test_setup(a_changed_index_is_not_believed, start_device),
        cmocka_unit_test_setup(an_authentic_index_of_another_batch_or_era_is_not_believed,
                               start_device),
        cmocka_unit_test_setup(a_board_with_no_retention_ram_attests_but_cannot_check_in,
                               start_device),
        cmocka_unit_test_setup(nothing_repeats_after_the_journal_is_lost, start_device),
        cmocka_unit_test_setup(a_repeated_counter_still_differs_by_message_and_entropy,
                               start_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
