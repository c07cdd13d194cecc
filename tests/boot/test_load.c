/* A port whose image is copied to RAM: what is left there is what was checked. */
#include <string.h>

#include "lib/update/update.h"
#include "lib/verify/admit.h"
#include "tests/sim/steps.h"

enum {
    CAPACITY = 32 * 1024,
    UNTOUCHED = 0xEE,
};

static uint8_t ram[CAPACITY];
static uint8_t reads[CAPACITY];
static uint32_t reads_left;

static void start_loading(void) {
    start();
    assert_int_equal(pqb_layout_capacity(SIM_LAYOUT), CAPACITY);
    sim.port.load = ram;
}

/* The four modes, and then admission. */
static pqb_err check_by(unsigned mode) {
    pqb_image image;
    pqb_image_record record;
    memset(ram, UNTOUCHED, sizeof ram);
    return mode < PQB_MODE_COUNT
               ? pqb_update_recheck_primary(&sim.boot.updater, (pqb_mode)mode, &image)
               : pqb_admit(&sim.boot.verifier, &SIM_STATE->bundle, SIM_LAYOUT->primary.offset,
                           &record, &image);
}

static void expect_loaded(span image) {
    assert_memory_equal(ram, image.data, SIM_STATE->image.prefix_size);
}

static void count_reads(uint32_t offset, uint32_t size) {
    for (uint32_t at = offset - SIM_LAYOUT->primary.offset; size > 0; size--, at++) {
        if (at < CAPACITY) {
            reads[at]++;
        }
    }
}

TEST(each_check_loads_the_image_and_reads_its_payload_once) {
    pqb_image image;
    const pqb_source file = pqb_source_memory(V1.data, (uint32_t)V1.size);
    assert_int_equal(pqb_image_peek(&file, &image), PQB_OK);
    start_loading();
    sim.before_read = count_reads;
    for (unsigned mode = 0; mode <= PQB_MODE_COUNT; mode++) {
        memset(reads, 0, sizeof reads);
        assert_int_equal(check_by(mode), PQB_OK);
        expect_loaded(V1);
        for (uint32_t i = 0; i < image.payload_size; i++) {
            assert_int_equal(reads[image.header_size + i], 1);
        }
    }
}

/* A byte of the version, and one of the payload. */
static void flip(void) {
    damage(SIM_LAYOUT->primary, 20);
    damage(SIM_LAYOUT->primary, 100);
}

static void flip_in_time(uint32_t offset, uint32_t size) {
    (void)size;
    if (offset - SIM_LAYOUT->primary.offset < CAPACITY && reads_left-- == 0) {
        flip();
    }
}

/* Flips before each read in turn, and counts the checks that pass. */
static unsigned flip_at_each_read(unsigned mode, bool starts_bad) {
    unsigned passed = 0;
    for (uint32_t nth = 0, flipped = 1; flipped; nth++) {
        nor_replace(&sim.device.flash, SIM_LAYOUT->primary, V1.data, V1.size);
        if (starts_bad) {
            flip();
        }
        reads_left = nth;
        if (check_by(mode) == PQB_OK) {
            expect_loaded(V1);
            passed++;
        }
        flipped = reads_left > nth;
    }
    return passed;
}

TEST(flash_that_changes_during_a_check_never_leaves_other_bytes_in_ram) {
    start_loading();
    sim.before_read = flip_in_time;
    for (unsigned mode = 0; mode <= PQB_MODE_COUNT; mode++) {
        assert_true(flip_at_each_read(mode, false) > 1);
        assert_true(flip_at_each_read(mode, true) > 0);
    }
}

TEST(an_update_its_revert_and_a_dropped_one_each_leave_the_image_that_starts) {
    start_loading();
    install(V2);
    expect_loaded(V2);
    expect_revert(PQB_CAUSE_POWER_ON, V1, PQB_ERR_TRIAL_UNCONFIRMED);
    expect_loaded(V1);
    expect_drop(IMAGE(.version = 5, .counter = 0), PQB_ERR_IMAGE_COUNTER);
    expect_loaded(V1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_check_loads_the_image_and_reads_its_payload_once),
        cmocka_unit_test(flash_that_changes_during_a_check_never_leaves_other_bytes_in_ram),
        cmocka_unit_test(an_update_its_revert_and_a_dropped_one_each_leave_the_image_that_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
