/* A flash that an attacker can change at any moment. */
#include <string.h>

#include "host/image/sign.h"
#include "lib/attest/cache.h"
#include "lib/store/seal.h"
#include "lib/store/tables.h"
#include "tests/attest/fixture.h"

#define PAPER BUNDLE(.epoch = 2, .paper = 1)

static nor_flash *const flash = &sim.device.flash;
static _Alignas(4) uint8_t key_ram[PQB_KEY_RAM_SIZE];

static void provision(bool exposed, const sim_geometry *geometry, span bundle, span image) {
    sim_provision(geometry, bundle, image);
    sim.port.key_ram = exposed ? key_ram : NULL;
}

static void start_exposed(span bundle, span image) {
    provision(true, &sim_usual, bundle, image);
    expect_boot(PQB_CAUSE_POWER_ON, image);
}

/* Once a read has reached `trigger`, the flash changes before the next. */
static struct {
    uint32_t trigger;
    bool reached;
    uint32_t offset;
    span bytes;
} attack;

static void strike(uint32_t offset, uint32_t size) {
    if (attack.reached) {
        memcpy(flash->bytes + attack.offset, attack.bytes.data, attack.bytes.size);
    }
    attack.reached |= attack.trigger - offset < size;
}

static void arm(uint32_t trigger, uint32_t offset, span bytes) {
    attack.trigger = trigger;
    attack.reached = false;
    attack.offset = offset;
    attack.bytes = bytes;
    sim.before_read = strike;
}

static span pqc_key_of(span bundle) {
    pqb_bundle_head head;
    memcpy(&head, bundle.data, sizeof head);
    const uint32_t start = pqb_bundle_offset(&head, PQB_BUNDLE_PQC_KEY);
    return (span){bundle.data + start, pqb_bundle_offset(&head, PQB_BUNDLE_SERVER_KEY) - start};
}

TEST(every_mode_and_a_change_of_keys_work_on_any_exposed_flash) {
    static const uint32_t batteries[] = {0, 70, 100};
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i += 3) {
        provision(true, &sim_geometries[i], PAPER, V1);
        expect_boot(PQB_CAUSE_POWER_ON, V1);
        for (size_t j = 0; j < COUNT_OF(batteries); j++) {
            sim.inputs.battery = batteries[j];
            expect_quiet_boot(PQB_CAUSE_POWER_ON, V1);
            assert_int_equal(STATUS.mode, PQB_MODE_CLASSICAL + j);
            assert_int_equal(pqb_tables_ready(SIM_STATE), sim_geometries[i].tables);
        }
    }
    start_exposed(FIRST_BUNDLE, V1);
    hand_off(PQB_HANDOFF_LOCKED);
    expect_trusted(V1);
    update(ROTATION);
    assert_true(pqb_tables_ready(SIM_STATE));
    hand_off(PQB_HANDOFF_LOCKED);
    assert_int_equal(expect_trusted(ROTATION).claims.last_failure, PQB_NO_FAILURE);
}

/* The attacker has broken the two weaker keys, and brings an ML-DSA-87 key of their own. */
TEST(a_key_that_is_swapped_after_the_roots_check_admits_nothing) {
    key_set stolen = *product_keys(0);
    stolen.key[KEY_PQC] = product_keys(1)->key[KEY_PQC];
    const sign_request request = {.payload = NONCE, .header_size = 64, .counter = 1};
    AUTO_BUFFER forged = {0};
    assert_true(image_sign("forged", &stolen, &request, &forged));
    for (int exposed = 0; exposed <= 1; exposed++) {
        const span bundle = FIRST_BUNDLE;
        provision(exposed, &sim_usual, bundle, span_of(&forged));
        const uint32_t stored = SIM_LAYOUT->bundles[0].offset;
        arm(stored + (uint32_t)bundle.size - 1,
            stored + (uint32_t)(pqc_key_of(bundle).data - bundle.data), pqc_key_of(NEXT_BUNDLE));
        assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), exposed ? PQB_ERR_BUNDLE_CHANGED : PQB_OK);
    }
}

TEST(tables_are_not_made_from_a_swapped_key) {
    for (int exposed = 0; exposed <= 1; exposed++) {
        const span bundle = FIRST_BUNDLE;
        provision(exposed, &sim_usual, bundle, V1);
        const uint32_t key = (uint32_t)(pqc_key_of(bundle).data - bundle.data);
        arm(SIM_LAYOUT->tables.offset, SIM_LAYOUT->bundles[0].offset + key,
            pqc_key_of(NEXT_BUNDLE));
        expect_boot(PQB_CAUSE_POWER_ON, V1);
        assert_int_equal(pqb_tables_ready(SIM_STATE), !exposed);
    }
}

/* Where a table's seal ends. */
static uint32_t end_of(pqb_table last) {
    uint32_t end = 0;
    for (pqb_table table = 0; table <= last; table++) {
        pqb_source bytes;
        const pqb_keys keys = pqb_store_keys(&sim.boot.store);
        assert_int_equal(pqb_tables_get(&keys, table, &bytes), PQB_OK);
        end += bytes.size + PQB_SEAL_SIZE;
    }
    return end;
}

static void expect_rebuild(void) {
    expect_boot(PQB_CAUSE_POWER_ON, V1);
    assert_int_equal(STATUS.failure, PQB_ERR_BUNDLE_TABLES);
    assert_int_equal(STATUS.stored_threat, PQB_THREAT_ELEVATED);
    assert_true(STATUS.admission);
    expect_quiet_boot(PQB_CAUSE_POWER_ON, V1);
}

TEST(a_changed_table_or_seal_is_noticed_and_rebuilt) {
    for (pqb_table table = 0; table < PQB_TABLE_COUNT; table++) {
        for (uint32_t back = 1; back <= 1 + PQB_SEAL_SIZE; back += PQB_SEAL_SIZE) {
            start_exposed(PAPER, V1);
            damage(SIM_LAYOUT->tables, end_of(table) - back);
            sim.inputs.battery = table == PQB_TABLE_PQC ? 100 : 70;
            expect_rebuild();
        }
    }
}

/* Both bundles have the same keys, so only the seals differ. */
TEST(the_tables_of_another_bundle_or_device_fail) {
    for (int same_device = 0; same_device <= 1; same_device++) {
        AUTO_BUFFER old = {0};
        start_exposed(same_device ? FIRST_BUNDLE : PAPER, V1);
        buffer_append(&old, flash->bytes + SIM_LAYOUT->tables.offset, end_of(PQB_TABLE_PQC));
        if (same_device) {
            update(PAPER_FILE);
        } else {
            start_exposed(PAPER, V1);
        }
        nor_replace(flash, SIM_LAYOUT->tables, old.data, old.size);
        expect_rebuild();
    }
}

TEST(a_table_that_changes_after_it_is_read_is_not_read_again) {
    static const uint8_t zeros[20000];
    start_exposed(PAPER, V1);
    const uint32_t end = SIM_LAYOUT->tables.offset + end_of(PQB_TABLE_PQC);
    arm(end - PQB_SEAL_SIZE - 1, end - (uint32_t)sizeof zeros, (span){zeros, sizeof zeros});
    expect_quiet_boot(PQB_CAUSE_POWER_ON, V1);
    assert_int_equal(STATUS.mode, PQB_MODE_PQC);
    assert_true(attack.reached);
}

/* Signing with a matrix that an attacker chose would give the key away. */
TEST(a_cache_that_changes_after_its_check_is_not_signed_with) {
    static const uint8_t zeros[768];
    start_exposed(FIRST_BUNDLE, V1);
    hand_off(PQB_HANDOFF_LOCKED);
    expect_trusted(V1);
    const uint32_t cache = pqb_cache_region(SIM_LAYOUT).offset + 4;
    arm(cache + PQB_MLDSA44_CACHE_SIZE - 1, cache + 64, (span){zeros, sizeof zeros});
    assert_int_equal(expect_trusted(V1).claims.last_failure, PQB_NO_FAILURE);
    assert_true(attack.reached);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_and_a_change_of_keys_work_on_any_exposed_flash),
        cmocka_unit_test(a_key_that_is_swapped_after_the_roots_check_admits_nothing),
        cmocka_unit_test(tables_are_not_made_from_a_swapped_key),
        cmocka_unit_test(a_changed_table_or_seal_is_noticed_and_rebuilt),
        cmocka_unit_test(the_tables_of_another_bundle_or_device_fail),
        cmocka_unit_test(a_table_that_changes_after_it_is_read_is_not_read_again),
        cmocka_unit_test(a_cache_that_changes_after_its_check_is_not_signed_with),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
