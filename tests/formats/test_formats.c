/* What older and newer programs make of each other's bytes. The journal has its own, in
 * tests/update/test_journal_versions.c. */
#include <string.h>

#include "lib/format/layout_record.h"
#include "pqboot/app.h"
#include "tests/sim/steps.h"

static const pqb_layout layout = {
    .sector_size = 0x1000,
    .write_unit = 4,
    .erased = 0xFF,
    .primary = {0x10000, 0x20000},
    .secondary = {0x34000, 0x20000},
    .trailer_size = 0x2000,
    .spare_size = 0x3000,
    .bundles = {{0x4000, 0x5000}, {0x9000, 0x6000}},
    .tables = {0x60000, 0x7000},
    .journal = {0x70000, 0x8000},
    .data = {0x80000, 0xB000},
    .partitions = {[0] = {"log", {0x80000, 0x1000}}, [7] = {"last", {0x81000, 0xA000}}},
};

/* As the first release wrote it, word by word. */
static const uint32_t stored[PQB_STORED_LAYOUT_SIZE / 4] = {0x1000,
                                                            4,
                                                            0xFF,
                                                            0x10000,
                                                            0x20000,
                                                            0x34000,
                                                            0x20000,
                                                            0x2000,
                                                            0x3000,
                                                            0x4000,
                                                            0x5000,
                                                            0x9000,
                                                            0x6000,
                                                            0x60000,
                                                            0x7000,
                                                            0x70000,
                                                            0x8000,
                                                            0x80000,
                                                            0xB000,
                                                            [19] = 0x676F6C,
                                                            [23] = 0x80000,
                                                            0x1000,
                                                            [61] = 0x7473616C,
                                                            [65] = 0x81000,
                                                            0xA000};

TEST(a_layout_is_stored_in_the_released_bytes) {
    uint8_t bytes[PQB_STORED_LAYOUT_SIZE];
    pqb_layout decoded;
    pqb_layout_encode(bytes, &layout);
    assert_memory_equal(bytes, stored, sizeof bytes);

    memset(bytes + 9, 0xA5, 3); /* the released struct's padding */
    memset(&decoded, 0x5A, sizeof decoded);
    pqb_layout_decode(bytes, &decoded);
    pqb_layout_encode(bytes, &decoded);
    assert_memory_equal(bytes, stored, sizeof bytes);
    assert_true(pqb_all((uint8_t *)&decoded + sizeof stored, 0, sizeof decoded - sizeof stored));
}

enum {
    RECORD_AT = 100,
    LAYOUT_AT = RECORD_AT + 16,
    BOOTLOADER_SIZE = 600,
};

static void make_bootloader(uint8_t bytes[BOOTLOADER_SIZE], const char mark[16]) {
    memset(bytes, 'p', BOOTLOADER_SIZE);
    memcpy(bytes + RECORD_AT, mark, 16);
    memcpy(bytes + LAYOUT_AT, stored, sizeof stored);
}

TEST(replacing_a_layout_record_spares_the_fields_of_a_newer_bootloader) {
    uint8_t bootloader[BOOTLOADER_SIZE];
    uint8_t expected[BOOTLOADER_SIZE];
    pqb_layout wanted = layout;
    wanted.spare_size = 0x4000;
    make_bootloader(bootloader, "pqboot layout 1");
    memcpy(expected, bootloader, sizeof expected);
    expected[LAYOUT_AT + 33] = 0x40;
    assert_false(
        pqb_layout_record_replace(bootloader, LAYOUT_AT + sizeof stored - 1, &layout, &wanted));
    assert_true(pqb_layout_record_replace(bootloader, sizeof bootloader, &layout, &wanted));
    assert_memory_equal(bootloader, expected, sizeof expected);
}

TEST(a_layout_record_of_another_version_or_board_is_left_alone) {
    uint8_t bootloader[BOOTLOADER_SIZE];
    make_bootloader(bootloader, "pqboot layout 2");
    assert_false(pqb_layout_record_replace(bootloader, sizeof bootloader, &layout, &layout));
    make_bootloader(bootloader, "pqboot layout 1");
    bootloader[LAYOUT_AT + 4] = 8;
    assert_false(pqb_layout_record_replace(bootloader, sizeof bootloader, &layout, &layout));
}

static pqb_err open_changed_bundle(size_t offset, uint8_t value) {
    AUTO_BUFFER bytes = {0};
    pqb_bundle bundle;
    buffer_append(&bytes, FIRST_BUNDLE.data, FIRST_BUNDLE.size);
    bytes.data[offset] = value;
    const pqb_source source = pqb_source_memory(bytes.data, (uint32_t)bytes.size);
    return pqb_bundle_open(&bundle, &source);
}

TEST(a_newer_bundle_or_a_policy_that_uses_its_spare_byte_is_refused) {
    assert_int_equal(open_changed_bundle(4, 1), PQB_OK);
    assert_int_equal(open_changed_bundle(4, 2), PQB_ERR_BUNDLE_VERSION);
    assert_int_equal(open_changed_bundle(5, 1), PQB_ERR_BUNDLE_VERSION);
    assert_int_equal(open_changed_bundle(72 + 71, 1), PQB_ERR_BUNDLE_POLICY);
}

TEST(an_image_header_is_mcuboots) {
    static const uint8_t mcuboot[PQB_IMAGE_HEADER_SIZE] = {
        0x3D, 0xB8, 0xF3, 0x96, 1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
        11,   12,   13,   14,   15, 16, 17, 18, 19, 20, 21, 22, 23, 24};
    const pqb_image_header header = {0x04030201, 0x0605,     0x0807,
                                     0x0C0B0A09, 0x100F0E0D, {17, 18, 0x1413, 0x18171615}};
    uint8_t bytes[PQB_IMAGE_HEADER_SIZE];
    pqb_image_header_encode(bytes, &header);
    assert_memory_equal(bytes, mcuboot, sizeof bytes);
    const pqb_image_header decoded = pqb_image_header_decode(mcuboot);
    assert_memory_equal(&decoded, &header, sizeof header);
}

TEST(an_application_can_tell_which_fields_its_bootloader_filled_in) {
    pqb_status status = {.size = 72};
    assert_true(PQB_STATUS_HAS(&status, rejections));
    status.size = 71;
    assert_false(PQB_STATUS_HAS(&status, rejections));
    assert_true(PQB_STATUS_HAS(&status, noted_threat));
    start();
    assert_int_equal(pqb_app_status()->size, sizeof(pqb_status));
}

/* Under an older bootloader the spare bytes are stale RAM, and under a newer one they are in use.
 */
static void become_another_version(void) {
    pqb_shared *shared = &sim.device.shared;
    shared->status.format_version = 9;
    shared->status.size = sizeof shared->status + sizeof shared->reserved;
    memset(shared->reserved, 0xA5, sizeof shared->reserved);
    memset(shared->reserved_1, 0xA5, sizeof shared->reserved_1);
    memset(shared->reserved_2, 0xA5, sizeof shared->reserved_2);
}

TEST(an_application_updates_itself_whatever_the_spare_bytes_of_the_shared_pages_hold) {
    start();
    become_another_version();
    install(V2);
    become_another_version();
    assert_int_equal(sim_confirm(), PQB_OK);
    assert_int_equal(sim_report_threat(PQB_THREAT_ELEVATED), SIM_RESET);
    expect_boot(PQB_CAUSE_SOFTWARE, V2);
    assert_int_equal(STATUS.update, PQB_UPDATE_CONFIRMED);
    assert_int_equal(STATUS.stored_threat, PQB_THREAT_ELEVATED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layout_is_stored_in_the_released_bytes),
        cmocka_unit_test(replacing_a_layout_record_spares_the_fields_of_a_newer_bootloader),
        cmocka_unit_test(a_layout_record_of_another_version_or_board_is_left_alone),
        cmocka_unit_test(a_newer_bundle_or_a_policy_that_uses_its_spare_byte_is_refused),
        cmocka_unit_test(an_image_header_is_mcuboots),
        cmocka_unit_test(an_application_can_tell_which_fields_its_bootloader_filled_in),
        cmocka_unit_test(
            an_application_updates_itself_whatever_the_spare_bytes_of_the_shared_pages_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
