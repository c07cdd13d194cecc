/* What the store and the checks promise each other, below a whole boot. */
#include <string.h>

#include "lib/crypto/bytes.h"
#include "lib/verify/admit.h"
#include "tests/sim/steps.h"

#define ROW(name, size, use) {PQB_RETAINED_##name, size},
static const struct {
    pqb_retained entry;
    uint32_t size;
} entries[] = {PQB_RETENTION_TABLE(ROW)};

static const pqb_device *const device = &sim.boot.device;
static uint8_t value[PQB_RETENTION_SIZE];

static void fill_every_entry(void) {
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        memset(value, (int)i + 1, sizeof value);
        pqb_retention_store(device, entries[i].entry, value, entries[i].size);
    }
}

TEST(wiping_a_retained_entry_leaves_nothing_of_it_and_all_of_the_others) {
    start();
    for (size_t wiped = 0; wiped < COUNT_OF(entries); wiped++) {
        fill_every_entry();
        pqb_retention_wipe(device, entries[wiped].entry);
        for (size_t i = 0; i < COUNT_OF(entries); i++) {
            const bool loaded =
                pqb_retention_load(device, entries[i].entry, value, entries[i].size);
            assert_int_equal(loaded, i != wiped);
            assert_true(pqb_all(value, loaded ? (uint8_t)(i + 1) : 0, entries[i].size));
        }
        assert_true(
            pqb_all(sim_retained(entries[wiped].entry), 0, entries[wiped].size + PQB_DERIVED_SIZE));
    }
}

TEST(one_retained_entry_does_not_pass_for_another) {
    enum {
        SIZE = 8
    };
    start();
    for (size_t from = 0; from < COUNT_OF(entries); from++) {
        for (size_t to = 0; to < COUNT_OF(entries); to++) {
            if (entries[from].size == 0 || entries[to].size == 0) {
                continue; /* a mark, which has no MAC and is never loaded */
            }
            pqb_retention_store(device, entries[from].entry, "a value", SIZE);
            memmove(sim_retained(entries[to].entry), sim_retained(entries[from].entry),
                    SIZE + PQB_DERIVED_SIZE);
            assert_int_equal(pqb_retention_load(device, entries[to].entry, value, SIZE),
                             from == to);
        }
    }
}

/* Admission and then each mode, by a verifier that knows nothing of the store. */
static void expect_verdicts(bool valid) {
    const pqb_state state = *SIM_STATE;
    pqb_verifier verifier = {.device = &sim.boot.device, .state = &state};
    pqb_image_record found = {0};
    pqb_image image;
    const uint32_t operations = sim.operations;
    const pqb_err result =
        pqb_admit(&verifier, &state.bundle, SIM_LAYOUT->primary.offset, &found, &image);
    assert_int_equal(result, valid ? PQB_OK : PQB_ERR_IMAGE_DIGEST);
    assert_int_equal(verifier.cleared == PQB_VALID, valid);
    assert_memory_equal(&found, valid ? &state.image : &(pqb_image_record){0}, sizeof found);
    for (pqb_mode mode = 0; mode < PQB_MODE_COUNT; mode++) {
        assert_int_equal(pqb_recheck(&verifier, &sim.boot.store.bundle, mode, false, &image),
                         valid ? PQB_OK : PQB_ERR_IMAGE_CHANGED);
        assert_int_equal(verifier.cleared == PQB_VALID, valid);
    }
    assert_int_equal(sim.operations, operations);
    assert_memory_equal(SIM_STATE, &state, sizeof state);
}

TEST(a_check_gives_its_verdict_and_stores_nothing) {
    start();
    expect_verdicts(true);
    damage(SIM_LAYOUT->primary, sim.boot.entry - SIM_LAYOUT->primary.offset);
    expect_verdicts(false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wiping_a_retained_entry_leaves_nothing_of_it_and_all_of_the_others),
        cmocka_unit_test(one_retained_entry_does_not_pass_for_another),
        cmocka_unit_test(a_check_gives_its_verdict_and_stores_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
