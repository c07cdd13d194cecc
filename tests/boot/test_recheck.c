/* Every boot after admission: the four modes, seals, retention RAM and prepared keys. */
#include <string.h>

#include "lib/store/edit.h"
#include "lib/store/tables.h"
#include "tests/sim/steps.h"

#define PAPER BUNDLE(.epoch = 2, .paper = 1)
#define LARGE IMAGE(.payload_size = 20000)

static nor_flash *const flash = &sim.device.flash;

/* Starts a device whose next cold boot is in this mode. */
static void start_for(pqb_mode mode, const sim_geometry *geometry, span image) {
    static const uint32_t batteries[PQB_MODE_COUNT] = {0, 0, 70, 100};
    start_with(geometry, mode == PQB_MODE_SEALED ? FIRST_BUNDLE : PAPER, image);
    sim.inputs.battery = batteries[mode];
}

static void expect_recheck(pqb_cause cause, pqb_mode mode, span image) {
    expect_quiet_boot(cause, image);
    assert_int_equal(STATUS.mode, mode);
    assert_false(STATUS.admission);
}

/* The re-check fails, which raises the threat level, and admission then passes the image. */
static void expect_readmission(pqb_mode mode, span image, pqb_err reason) {
    expect_boot(PQB_CAUSE_POWER_ON, image);
    assert_int_equal(STATUS.mode, mode);
    assert_int_equal(STATUS.failure, reason);
    assert_int_equal(STATUS.stored_threat, PQB_THREAT_ELEVATED);
    assert_true(STATUS.admission);
    expect_quiet_boot(PQB_CAUSE_POWER_ON, image);
    assert_false(STATUS.admission);
}

TEST(an_ordinary_boot_writes_nothing_in_any_mode) {
    for (pqb_mode mode = 0; mode < PQB_MODE_COUNT; mode++) {
        start_for(mode, &sim_usual, V1);
        assert_true(pqb_tables_ready(SIM_STATE));
        expect_recheck(PQB_CAUSE_POWER_ON, mode, V1);
        expect_recheck(PQB_CAUSE_WAKE, mode, V1);
    }
}

TEST(a_changed_image_raises_the_threat_and_is_refused_by_admission_in_every_mode) {
    for (pqb_mode mode = 0; mode < PQB_MODE_COUNT; mode++) {
        start_for(mode, &sim_usual, V1);
        damage(SIM_LAYOUT->primary, 100);
        assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_ERR_IMAGE_DIGEST);
        assert_int_equal(STATUS.mode, mode);
        expect_refusal(PQB_ERR_IMAGE_DIGEST);
        assert_int_equal(STATUS.stored_threat, PQB_THREAT_ELEVATED);
    }
}

TEST(a_fast_wake_is_tied_to_the_admitted_image) {
    const span old = IMAGE(.counter = 0);
    for (pqb_mode mode = 0; mode < PQB_MODE_COUNT; mode++) {
        start_for(mode, &sim_usual, V1);
        expect_recheck(PQB_CAUSE_POWER_ON, mode, V1);
        nor_replace(flash, SIM_LAYOUT->primary, old.data, old.size);
        assert_int_equal(sim_boot(PQB_CAUSE_WAKE), PQB_ERR_IMAGE_COUNTER);
        assert_int_equal(STATUS.mode, mode);
        assert_int_equal(sim_boot(PQB_CAUSE_WAKE), PQB_ERR_IMAGE_COUNTER);
    }
}

TEST(each_mode_verifies_its_own_signatures) {
    const uint32_t end = (uint32_t)V1.size;
    const uint32_t hybrid = 1000;
    const uint32_t pqc = end - 1000;
    const struct {
        pqb_mode mode;
        uint32_t offset;
        pqb_err reason;
    } cases[] = {{PQB_MODE_CLASSICAL, end - 40, PQB_ERR_IMAGE_ED25519},
                 {PQB_MODE_HYBRID, end - 40, PQB_ERR_IMAGE_ED25519},
                 {PQB_MODE_CLASSICAL, end - 120, PQB_ERR_IMAGE_DIGEST},
                 {PQB_MODE_HYBRID, hybrid, PQB_ERR_IMAGE_DIGEST},
                 {PQB_MODE_PQC, pqc, PQB_ERR_IMAGE_DIGEST}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start_for(cases[i].mode, &sim_usual, V1);
        damage(SIM_LAYOUT->primary, cases[i].offset);
        assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), cases[i].reason);
    }
}

static void expect_seal_fails(const pqb_image_record *foreign) {
    memcpy(pqb_store_edit(&sim.boot.store)->image.seal, foreign->seal, sizeof foreign->seal);
    assert_int_equal(pqb_store_commit(&sim.boot.store), PQB_OK);
    sim.inputs.battery = 0;
    expect_readmission(PQB_MODE_SEALED, V1, PQB_ERR_IMAGE_CHANGED);
}

TEST(a_seal_from_another_device_fails) {
    start();
    const pqb_image_record foreign = SIM_STATE->image;
    start();
    expect_seal_fails(&foreign);
}

TEST(a_seal_from_another_image_fails) {
    start_with(&sim_usual, FIRST_BUNDLE, IMAGE(.counter = 0));
    const pqb_image_record foreign = SIM_STATE->image;
    update(V1);
    expect_seal_fails(&foreign);
}

TEST(a_seal_from_another_bundle_fails) {
    start_with(&sim_usual, BUNDLE(.epoch = 0), V1);
    const pqb_image_record foreign = SIM_STATE->image;
    update(BUNDLE_FILE(.epoch = 1));
    expect_seal_fails(&foreign);
}

TEST(corrupt_retention_ram_means_a_cold_boot) {
    start();
    sim.inputs.battery = 0;
    for (size_t at = 0; at < sizeof(pqb_budget) + PQB_DERIVED_SIZE; at++) {
        expect_quiet_boot(PQB_CAUSE_WAKE, V1);
        assert_true(STATUS.warm);
        sim.device.retention[at] ^= 0x80;
        *sim_retained(PQB_RETAINED_CHECKIN) = 1;
        expect_quiet_boot(PQB_CAUSE_WAKE, V1);
        assert_false(STATUS.warm);
        assert_int_equal(*sim_retained(PQB_RETAINED_CHECKIN), 0);
    }
    sim.port.retention = NULL;
    expect_quiet_boot(PQB_CAUSE_WAKE, V1);
    assert_false(STATUS.warm);
}

TEST(a_power_on_is_cold_even_if_the_ram_survived) {
    start();
    sim.inputs.cause = PQB_CAUSE_POWER_ON;
    assert_int_equal(pqb_boot_run(&sim.boot, &sim.scratch, &sim.port, &sim.inputs), PQB_OK);
    assert_false(STATUS.warm);
}

TEST(a_boot_that_does_not_finish_leaves_no_counters_to_spend_again) {
    start();
    sim.inputs.tamper = true;
    sim_cut_power(1, false);
    assert_int_equal(sim_boot(PQB_CAUSE_WAKE), SIM_POWER_CUT);
    expect_boot(PQB_CAUSE_WAKE, V1);
    assert_false(STATUS.warm);
}

TEST(damaged_prepared_keys_are_rebuilt) {
    static const pqb_err reasons[] = {PQB_ERR_IMAGE_ED25519, PQB_ERR_IMAGE_HYBRID,
                                      PQB_ERR_IMAGE_PQC};
    for (pqb_table table = 0; table < PQB_TABLE_COUNT; table++) {
        const pqb_mode mode = (pqb_mode)(PQB_MODE_CLASSICAL + table);
        start_for(mode, &sim_usual, V1);
        pqb_source key;
        const pqb_keys keys = pqb_store_keys(&sim.boot.store);
        assert_int_equal(pqb_tables_get(&keys, table, &key), PQB_OK);
        memset(flash->bytes + key.base + key.size / 4, 0x11, key.size / 2);
        expect_readmission(mode, V1, reasons[table]);
        assert_true(pqb_tables_ready(SIM_STATE));
    }
}

TEST(with_no_room_for_prepared_keys_every_mode_verifies_streamed) {
    sim_geometry geometry = sim_usual;
    geometry.tables = false;
    for (pqb_mode mode = 0; mode < PQB_MODE_COUNT; mode++) {
        start_for(mode, &geometry, V1);
        expect_recheck(PQB_CAUSE_POWER_ON, mode, V1);
        assert_false(pqb_tables_ready(SIM_STATE));
    }
    damage(SIM_LAYOUT->primary, V1.size - 1000);
    expect_refusal(PQB_ERR_IMAGE_DIGEST);
}

TEST(prepared_keys_that_cannot_be_written_are_not_tried_at_every_boot) {
    sim_provision(&sim_usual, PAPER, V1);
    flash->sectors[SIM_LAYOUT->tables.offset / SIM_LAYOUT->sector_size + 5].worn = true;
    expect_boot(PQB_CAUSE_POWER_ON, V1);
    expect_recheck(PQB_CAUSE_POWER_ON, PQB_MODE_PQC, V1);
}

static uint8_t reads[32 << 10];

static void count_reads(uint32_t offset, uint32_t size) {
    for (uint32_t at = offset - SIM_LAYOUT->primary.offset; size > 0 && at < sizeof reads; size--) {
        reads[at++]++;
    }
}

/* Every check first peeks at the headers, for a wake program, and admission also for the digest
 * that the seal's key needs. Nothing that a peek shows is trusted. */
static void expect_read_once(unsigned peeks, size_t most_read_again) {
    size_t again = 0;
    for (size_t at = 0; at < sizeof reads; at++) {
        const bool payload = at >= 64 && at < 64 + 20000;
        assert_in_range(reads[at], payload, payload ? 1 : at < LARGE.size ? 1 + peeks : 0);
        again += reads[at] > 1;
    }
    assert_in_range(again, 0, most_read_again);
    memset(reads, 0, sizeof reads);
}

TEST(a_boot_reads_the_image_once) {
    sim_provision(&sim_usual, FIRST_BUNDLE, LARGE);
    sim.before_read = count_reads;
    expect_boot(PQB_CAUSE_POWER_ON, LARGE);
    expect_read_once(2, PQB_IMAGE_HEADER_SIZE + 20 + PQB_IMAGE_TAIL_SIZE);
    for (pqb_mode mode = 0; mode < PQB_MODE_COUNT; mode++) {
        start_for(mode, &sim_usual, LARGE);
        sim.before_read = count_reads;
        expect_recheck(PQB_CAUSE_POWER_ON, mode, LARGE);
        expect_read_once(1, PQB_IMAGE_HEADER_SIZE + 3 * PQB_TLV_HEADER_SIZE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ordinary_boot_writes_nothing_in_any_mode),
        cmocka_unit_test(
            a_changed_image_raises_the_threat_and_is_refused_by_admission_in_every_mode),
        cmocka_unit_test(a_fast_wake_is_tied_to_the_admitted_image),
        cmocka_unit_test(each_mode_verifies_its_own_signatures),
        cmocka_unit_test(a_seal_from_another_device_fails),
        cmocka_unit_test(a_seal_from_another_image_fails),
        cmocka_unit_test(a_seal_from_another_bundle_fails),
        cmocka_unit_test(corrupt_retention_ram_means_a_cold_boot),
        cmocka_unit_test(a_power_on_is_cold_even_if_the_ram_survived),
        cmocka_unit_test(a_boot_that_does_not_finish_leaves_no_counters_to_spend_again),
        cmocka_unit_test(damaged_prepared_keys_are_rebuilt),
        cmocka_unit_test(with_no_room_for_prepared_keys_every_mode_verifies_streamed),
        cmocka_unit_test(prepared_keys_that_cannot_be_written_are_not_tried_at_every_boot),
        cmocka_unit_test(a_boot_reads_the_image_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
