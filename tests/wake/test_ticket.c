/* When a ticket is issued, and all that makes a wake refuse it. */
#include <string.h>

#include "firmware/bootloader/tickets.h"
#include "lib/format/components.h"
#include "lib/policy/cost.h"
#include "lib/update/update.h"
#include "tests/sim/steps.h"

enum {
    WAKE_SIZE = 203,
};

#define LOGGER IMAGE(.version = 1, .counter = 1, .payload_size = 1024, .wake_size = WAKE_SIZE)
#define NEXT_LOGGER IMAGE(.version = 2, .counter = 1, .payload_size = 1024, .wake_size = WAKE_SIZE)

static uint8_t wake_bytes[1024];
static pqb_wake_ram ram;

static void start_logger(const sim_geometry *geometry) {
    ram = (pqb_wake_ram){.bytes = wake_bytes,
                         .address = PRODUCT_WAKE_ADDRESS,
                         .capacity = sizeof wake_bytes,
                         .xlen = 32};
    start_with(geometry, FIRST_BUNDLE, LOGGER);
}

static pqb_component_entry program_of(span image) {
    const pqb_source source = pqb_source_memory(image.data, (uint32_t)image.size);
    pqb_component_entry entry;
    assert_int_equal(pqb_component_find(&source, PQB_COMPONENT_WAKE, &entry), PQB_OK);
    return entry;
}

/* The wake path as far as its verdict. A refusal must leave nothing of the flash in RAM. */
static bool passes_after(pqb_cause cause) {
    pqb_device device = {0};
    pqb_ticket_pass pass;
    const uint32_t operations = sim.operations;
    pqb_device_init(&device, &sim.port, NULL);
    memset(wake_bytes, 0, sizeof wake_bytes);
    sim.inputs.cause = cause;
    const pqb_verdict verdict = pqb_ticket_use(&device, &sim.inputs, &ram, &pass);
    assert_int_equal(pass.cleared, verdict);
    assert_int_equal(sim.operations, operations);
    assert_true(verdict == PQB_VALID || pqb_all(wake_bytes, 0, sizeof wake_bytes));
    return verdict == PQB_VALID;
}

static bool asked_wake_passes(void) {
    sim.device.shared.app_state.wake = PQB_WAKE_REQUEST;
    return passes_after(PQB_CAUSE_WAKE);
}

static bool has_ticket(void) {
    return !pqb_all(sim_retained(PQB_RETAINED_TICKET), 0, sizeof(pqb_ticket) + PQB_DERIVED_SIZE);
}

static uint8_t kept[PQB_RETENTION_SIZE];

static void keep_retention(void) {
    assert_true(asked_wake_passes());
    memcpy(kept, sim.device.retention, sizeof kept);
}

static bool replay_passes(void) {
    memcpy(sim.device.retention, kept, sizeof kept);
    return asked_wake_passes();
}

TEST(a_wake_copies_the_signed_program_on_every_kind_of_flash) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_logger(&sim_geometries[i]);
        assert_true(asked_wake_passes());
        assert_memory_equal(wake_bytes, LOGGER.data + program_of(LOGGER).offset, WAKE_SIZE);
        expect_quiet_boot(PQB_CAUSE_WAKE, LOGGER);
        keep_retention();
        assert_int_equal(sim_report_threat(PQB_THREAT_ELEVATED), SIM_RESET);
        expect_boot(PQB_CAUSE_SOFTWARE, LOGGER);
        assert_false(replay_passes());
    }
}

TEST(an_image_with_no_wake_program_gets_no_ticket) {
    start();
    assert_false(has_ticket());
    assert_false(asked_wake_passes());
}

TEST(a_ticket_allows_512_wakes_and_a_full_boot_renews_it) {
    start_logger(&sim_usual);
    for (unsigned wake = 0; wake < PQB_POLICY_TICKET_WAKES; wake++) {
        assert_true(asked_wake_passes());
    }
    assert_false(asked_wake_passes());
    expect_quiet_boot(PQB_CAUSE_WAKE, LOGGER);
    assert_true(asked_wake_passes());
}

/* A changed ticket may watch the flash between two regions, which only a mapped one can read. */
TEST(every_changed_bit_of_the_ticket_is_refused) {
    sim_geometry mapped = sim_usual;
    mapped.mapped = true;
    start_logger(&mapped);
    keep_retention();
    for (size_t bit = 0; bit < 8 * (sizeof(pqb_ticket) + PQB_DERIVED_SIZE); bit++) {
        sim_retained(PQB_RETAINED_TICKET)[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_false(asked_wake_passes());
        assert_true(replay_passes());
    }
}

TEST(every_changed_byte_of_the_program_is_refused) {
    start_logger(&sim_usual);
    for (size_t at = 0; at < WAKE_SIZE; at++) {
        damage(SIM_LAYOUT->primary, program_of(LOGGER).offset + at);
        assert_false(asked_wake_passes());
        damage(SIM_LAYOUT->primary, program_of(LOGGER).offset + at);
        assert_true(asked_wake_passes());
    }
}

static void forbid_reads_of_bundles_and_keys(uint32_t offset, uint32_t size) {
    (void)size;
    assert_true(offset >= SIM_LAYOUT->primary.offset);
}

TEST(a_forged_ticket_cannot_aim_the_copy_outside_the_slot_or_the_ram) {
    static const pqb_ticket aims[] = {{.offset = 0U - 8192, .size = 64}, {.size = 1025}};
    start_logger(&sim_usual);
    sim.before_read = forbid_reads_of_bundles_and_keys;
    for (size_t i = 0; i < COUNT_OF(aims); i++) {
        pqb_ticket ticket;
        pqb_ticket_peek(&sim.boot.device, &ticket);
        ticket.offset = aims[i].offset;
        ticket.size = aims[i].size;
        memcpy(sim_retained(PQB_RETAINED_TICKET), &ticket, sizeof ticket);
        assert_false(asked_wake_passes());
    }
}

TEST(a_program_that_is_linked_for_another_place_or_core_is_refused) {
    start_logger(&sim_usual);
    ram.address += 4096;
    assert_false(asked_wake_passes());
    ram.address -= 4096;
    ram.xlen = 64;
    assert_false(asked_wake_passes());
}

TEST(only_a_wake_that_was_asked_for_uses_the_ticket) {
    start_logger(&sim_usual);
    for (pqb_cause cause = 0; cause < PQB_CAUSE_COUNT; cause++) {
        sim.device.shared.app_state.wake = PQB_WAKE_REQUEST;
        assert_int_equal(passes_after(cause), cause == PQB_CAUSE_WAKE);
        assert_false(passes_after(PQB_CAUSE_WAKE));
    }
}

TEST(an_active_input_or_a_waiting_request_means_a_full_boot) {
    static const pqb_inputs active[] = {
        {.tamper = true}, {.recovery = true}, {.threat = PQB_THREAT_ELEVATED}};
    start_logger(&sim_usual);
    for (size_t i = 0; i < COUNT_OF(active); i++) {
        sim.inputs = active[i];
        assert_false(asked_wake_passes());
    }
    sim.inputs = (pqb_inputs){0};
    assert_true(asked_wake_passes());
    sim.device.shared.mailbox.magic = PQB_MAILBOX_MAGIC;
    assert_false(asked_wake_passes());
}

/* As if the bundle's policy were this one, for the ticket of the boot that has just run. */
static void issue_under(pqb_band top, const char *name) {
    pqb_policy *policy = &sim.boot.store.bundle.head.policy;
    pqb_image image;
    assert_int_equal(pqb_update_recheck_primary(&sim.boot.updater, PQB_MODE_SEALED, &image),
                     PQB_OK);
    pqb_retention_wipe(&sim.boot.device, PQB_RETAINED_TICKET);
    policy->tables[PQB_THREAT_LOW][PQB_WAKE_WARM][0] = top;
    strncpy(policy->name, name, sizeof policy->name - 1);
    pqb_tickets_issue(&sim.boot);
}

TEST(a_ticket_holds_only_where_the_policy_would_choose_a_seal) {
    start_logger(&sim_usual);
    sim.inputs.battery = 40;
    expect_quiet_boot(PQB_CAUSE_POWER_ON, LOGGER);
    issue_under((pqb_band){50, PQB_MODE_CLASSICAL}, "banded");
    for (sim.inputs.battery = 0; sim.inputs.battery <= PQB_BATTERY_UNKNOWN; sim.inputs.battery++) {
        assert_int_equal(asked_wake_passes(), sim.inputs.battery < 50);
    }
    issue_under((pqb_band){40, PQB_MODE_CLASSICAL}, "banded");
    assert_false(has_ticket());
    issue_under((pqb_band){0, PQB_MODE_SEALED}, "none #0");
    assert_false(has_ticket());

    start_with(&sim_usual, BUNDLE(.epoch = 2, .paper = 1), LOGGER);
    assert_false(has_ticket());
}

TEST(there_is_no_ticket_on_trial_or_at_a_raised_level) {
    start_logger(&sim_usual);
    install(NEXT_LOGGER);
    assert_false(has_ticket());
    assert_int_equal(sim_confirm(), PQB_OK);
    expect_boot(PQB_CAUSE_WAKE, NEXT_LOGGER);
    assert_true(asked_wake_passes());

    sim.inputs.threat = PQB_THREAT_ELEVATED;
    expect_boot(PQB_CAUSE_WAKE, NEXT_LOGGER);
    assert_false(has_ticket());
    sim.inputs.threat = PQB_THREAT_LOW;
    assert_int_equal(sim_report_threat(PQB_THREAT_ELEVATED), SIM_RESET);
    expect_boot(PQB_CAUSE_SOFTWARE, NEXT_LOGGER);
    assert_false(has_ticket());
}

TEST(another_devices_ticket_is_refused) {
    static uint8_t journal[64 * 1024];
    start_logger(&sim_usual);
    keep_retention();
    const pqb_region region = SIM_LAYOUT->journal;
    memcpy(journal, sim.device.flash.bytes + region.offset, region.size);
    start_logger(&sim_usual);
    memcpy(sim.device.flash.bytes + region.offset, journal, region.size);
    assert_false(replay_passes());
}

TEST(a_ticket_for_another_image_or_bundle_is_refused_under_the_same_secret) {
    const span others[][2] = {{FIRST_BUNDLE, NEXT_LOGGER},
                              {BUNDLE(.epoch = 1, .counter = 1), LOGGER}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        sim_seed(1);
        start_logger(&sim_usual);
        keep_retention();
        sim_seed(1);
        start_with(&sim_usual, others[i][0], others[i][1]);
        assert_false(replay_passes());
    }
}

/* The two images have the same wake program, in the same place. */
TEST(a_ticket_is_refused_at_each_step_of_an_update_and_after_its_revert) {
    start_logger(&sim_usual);
    keep_retention();
    assert_int_equal(sim_stage(NEXT_LOGGER), PQB_OK);
    assert_false(replay_passes());
    expect_boot(PQB_CAUSE_SOFTWARE, NEXT_LOGGER);
    assert_false(replay_passes());
    expect_boot(PQB_CAUSE_POWER_ON, LOGGER);
    assert_false(replay_passes());
}

/* The monitor stores a raise in the boot that issued the ticket, which may have written or not. */
TEST(a_ticket_is_refused_after_a_raise_wherever_the_journal_puts_it) {
    start_logger(&sim_usual);
    for (unsigned round = 0; round < 40; round++) {
        expect_quiet_boot(PQB_CAUSE_WAKE, LOGGER);
        for (unsigned writes = 0; writes < round % 11; writes++) {
            assert_int_equal(pqb_store_reserve_batch(&sim.boot.store), PQB_OK);
        }
        issue_under((pqb_band){0, PQB_MODE_SEALED}, "default");
        keep_retention();
        pqb_store_raise_threat(&sim.boot.store, PQB_THREAT_ELEVATED);
        assert_int_equal(pqb_store_commit(&sim.boot.store), PQB_OK);
        assert_false(replay_passes());
        assert_int_equal(pqb_store_set_threat(&sim.boot.store, PQB_THREAT_LOW), PQB_OK);
        assert_false(replay_passes());
    }
}

/* The record then goes to a sector that the ticket does not watch. */
TEST(a_raise_by_the_monitor_ends_the_ticket_though_the_journal_passes_a_worn_sector) {
    pqb_ticket ticket;
    start_logger(&sim_usual);
    expect_quiet_boot(PQB_CAUSE_WAKE, LOGGER);
    pqb_ticket_peek(&sim.boot.device, &ticket);
    sim.device.flash.sectors[ticket.watched[2] / SIM_LAYOUT->sector_size].worn = true;
    assert_true(asked_wake_passes());
    const pqb_service service = pqb_boot_services(&sim.boot);
    pqb_call report = {.request = PQB_REQUEST_REPORT_THREAT, .argument = PQB_THREAT_HIGH};
    assert_int_equal(pqb_service_answer(&service, &report), PQB_OK);
    assert_false(asked_wake_passes());
}

TEST(a_ticket_that_is_put_back_with_its_whole_flash_is_behind_the_monotonic_storage) {
    const span updates[] = {V2, BUNDLE_FILE(.epoch = 2, .paper = 1)};
    for (size_t i = 0; i < COUNT_OF(updates); i++) {
        sim_device before = {0};
        start_logger(&sim_usual);
        keep_retention();
        sim_save(&before);
        update(updates[i]);
        before.monotonic = sim.device.monotonic;
        memcpy(before.counters, sim.device.counters, sizeof before.counters);
        sim_restore(&before);
        nor_free(&before.flash);
        assert_false(replay_passes());
    }
}

TEST(a_full_boot_that_fails_leaves_no_ticket) {
    start_logger(&sim_usual);
    damage(SIM_LAYOUT->primary, 600);
    sim_cut_power(1, false);
    assert_int_equal(sim_boot(PQB_CAUSE_WAKE), SIM_POWER_CUT);
    assert_false(has_ticket());
}

static pqb_counters counters_after(unsigned wakes) {
    start_logger(&sim_usual);
    expect_quiet_boot(PQB_CAUSE_POWER_ON, LOGGER);
    for (unsigned wake = 0; wake < wakes; wake++) {
        assert_true(asked_wake_passes());
    }
    sim.inputs.battery = 0;
    expect_quiet_boot(PQB_CAUSE_WAKE, LOGGER);
    return sim.boot.budget.counters;
}

TEST(the_next_full_boot_accounts_for_each_wake_and_counts_none_towards_an_audit) {
    const pqb_counters without = counters_after(0);
    const pqb_counters with = counters_after(2);
    const pqb_workload workload = {SIM_STATE->image.prefix_size, PQB_MLDSA_44, true, true, NULL};
    const pqb_policy *policy = &sim.boot.store.bundle.head.policy;
    pqb_costs costs;
    pqb_cost_all(&workload, &sim.inputs.energy, &costs);
    const uint64_t gain = pqb_policy_nanojoules(policy, policy->budget_rate, &costs) -
                          pqb_cost_nanojoules(pqb_cost_wake(NULL, WAKE_SIZE), &sim.inputs.energy);
    assert_int_equal((with.tokens - with.overdraft) - (without.tokens - without.overdraft),
                     2 * gain);
    assert_int_equal(with.wakes, without.wakes);
}

static unsigned list_reads;
static size_t listed_size_at;

/* An exposed flash that shows the peek a shorter program than it shows the check. */
static void shorten_for_the_peek(uint32_t offset, uint32_t size) {
    if (offset <= listed_size_at && listed_size_at < offset + size) {
        sim.device.flash.bytes[listed_size_at] = list_reads++ == 0 ? WAKE_SIZE - 64 : WAKE_SIZE;
    }
}

TEST(the_programs_place_counts_only_as_the_check_read_it) {
    start_logger(&sim_usual);
    const uint8_t *name = memmem(LOGGER.data, LOGGER.size, "wake\0\0\0\0", 8);
    listed_size_at =
        SIM_LAYOUT->primary.offset + (size_t)(name - LOGGER.data) + PQB_COMPONENT_ENTRY_SIZE - 4;
    sim.before_read = shorten_for_the_peek;
    expect_quiet_boot(PQB_CAUSE_WAKE, LOGGER);
    assert_int_equal(list_reads, 2);
    assert_false(has_ticket());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wake_copies_the_signed_program_on_every_kind_of_flash),
        cmocka_unit_test(an_image_with_no_wake_program_gets_no_ticket),
        cmocka_unit_test(a_ticket_allows_512_wakes_and_a_full_boot_renews_it),
        cmocka_unit_test(every_changed_bit_of_the_ticket_is_refused),
        cmocka_unit_test(every_changed_byte_of_the_program_is_refused),
        cmocka_unit_test(a_forged_ticket_cannot_aim_the_copy_outside_the_slot_or_the_ram),
        cmocka_unit_test(a_program_that_is_linked_for_another_place_or_core_is_refused),
        cmocka_unit_test(only_a_wake_that_was_asked_for_uses_the_ticket),
        cmocka_unit_test(an_active_input_or_a_waiting_request_means_a_full_boot),
        cmocka_unit_test(a_ticket_holds_only_where_the_policy_would_choose_a_seal),
        cmocka_unit_test(there_is_no_ticket_on_trial_or_at_a_raised_level),
        cmocka_unit_test(another_devices_ticket_is_refused),
        cmocka_unit_test(a_ticket_for_another_image_or_bundle_is_refused_under_the_same_secret),
        cmocka_unit_test(a_ticket_is_refused_at_each_step_of_an_update_and_after_its_revert),
        cmocka_unit_test(a_ticket_is_refused_after_a_raise_wherever_the_journal_puts_it),
        cmocka_unit_test(
            a_raise_by_the_monitor_ends_the_ticket_though_the_journal_passes_a_worn_sector),
        cmocka_unit_test(
            a_ticket_that_is_put_back_with_its_whole_flash_is_behind_the_monotonic_storage),
        cmocka_unit_test(a_full_boot_that_fails_leaves_no_ticket),
        cmocka_unit_test(
            the_next_full_boot_accounts_for_each_wake_and_counts_none_towards_an_audit),
        cmocka_unit_test(the_programs_place_counts_only_as_the_check_read_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
