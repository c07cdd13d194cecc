/* What a device's first boot admits and refuses. */
#include <string.h>

#include "host/image/bundle.h"
#include "lib/crypto/bytes.h"
#include "tests/boot/forge.h"

static nor_flash *const flash = &sim.device.flash;

static buffer copy_of(span image) {
    buffer copy = {0};
    buffer_append(&copy, image.data, image.size);
    return copy;
}

static void provision_with(span image) {
    sim_provision(&sim_usual, FIRST_BUNDLE, V1);
    nor_replace(flash, SIM_LAYOUT->primary, image.data, image.size);
    sim.inputs.battery = 0;
}

/* A flat battery changes nothing. The simulator fails any read past the slot's end. */
static void expect_refused(span image, pqb_err reason) {
    provision_with(image);
    expect_refusal(reason);
    const pqb_region trailer = {SIM_LAYOUT->primary.offset + sim_usual.capacity, 1};
    assert_int_equal(nor_total(flash, trailer).bytes_read, 0);
}

/* V1 with a field set, and then with a valid Ed25519 signature. */
static void expect_field_refused(size_t offset, size_t size, uint32_t value, pqb_err reason) {
    AUTO_BUFFER image = copy_of(V1);
    memcpy(image.data + offset, &value, size);
    forge_classical(&image);
    expect_refused(span_of(&image), reason);
}

TEST(the_first_boot_admits_and_the_second_only_rechecks) {
    start();
    assert_int_equal(STATUS.mode, PQB_MODE_NONE);
    assert_int_equal(STATUS.version.major, 1);
    assert_int_equal(sim.boot.entry, SIM_LAYOUT->primary.offset + pqb_load_le16(V1.data + 8));
    expect_quiet_boot(PQB_CAUSE_POWER_ON, V1);
    assert_false(STATUS.admission);
}

TEST(stripped_reordered_repeated_and_trailing_tlvs_fail_though_validly_signed) {
    static const struct {
        const char *letters;
        pqb_err reason;
    } cases[] = {
        {"n", PQB_ERR_IMAGE_NOT_PQ}, {"nh", PQB_ERR_IMAGE_NOT_PQ},  {"np", PQB_ERR_IMAGE_TLV},
        {"nph", PQB_ERR_IMAGE_TLV},  {"hnp", PQB_ERR_IMAGE_TLV},    {"hpn", PQB_ERR_IMAGE_TLV},
        {"nnhp", PQB_ERR_IMAGE_TLV}, {"ncchp", PQB_ERR_IMAGE_TLV},  {"nbbhp", PQB_ERR_IMAGE_TLV},
        {"nhhp", PQB_ERR_IMAGE_TLV}, {"nhpp", PQB_ERR_IMAGE_TLV},   {"nhpx", PQB_ERR_IMAGE_TLV},
        {"nphp", PQB_ERR_IMAGE_TLV}, {"hp", PQB_ERR_IMAGE_COUNTER},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_BUFFER image = forge_arranged(cases[i].letters);
        expect_refused(span_of(&image), cases[i].reason);
    }
    AUTO_BUFFER sound = forge_arranged("xcnhp");
    provision_with(span_of(&sound));
    expect_boot(PQB_CAUSE_POWER_ON, span_of(&sound));
}

TEST(the_unprotected_area_holds_its_three_tlvs_and_no_more) {
    const size_t tail = V1.size - PQB_IMAGE_TAIL_SIZE;
    AUTO_BUFFER longer = copy_of(V1);
    tlv_append(&longer, PQB_TLV_COUNTER, "\x09\0\0", 4);
    pqb_store_le16(longer.data + tail + 2, PQB_IMAGE_TAIL_SIZE + 8);
    expect_refused(span_of(&longer), PQB_ERR_IMAGE_TLV);
    AUTO_BUFFER swapped = copy_of(V1);
    memcpy(swapped.data + tail + 4, V1.data + tail + 40, 36);
    memcpy(swapped.data + tail + 40, V1.data + tail + 4, 36);
    expect_refused(span_of(&swapped), PQB_ERR_IMAGE_TLV);
}

TEST(valid_ed25519_with_a_forged_mldsa_signature_fails_on_a_flat_battery) {
    expect_field_refused(100, 4, 0, PQB_ERR_IMAGE_HYBRID);
    expect_field_refused(1000, 4, 0, PQB_ERR_IMAGE_HYBRID);
    expect_field_refused(V1.size - 1000, 4, 0, PQB_ERR_IMAGE_PQC);

    /* Nor does it pass where the policy would re-check with Ed25519 alone. */
    AUTO_BUFFER forged = copy_of(V1);
    forged.data[100] ^= 1;
    forge_classical(&forged);
    start_with(&sim_usual, BUNDLE(.epoch = 2, .paper = 1), V1);
    sim.inputs.battery = 0;
    nor_replace(flash, SIM_LAYOUT->primary, forged.data, forged.size);
    assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_ERR_IMAGE_HYBRID);
    assert_int_equal(STATUS.mode, PQB_MODE_CLASSICAL);
}

TEST(each_value_of_the_unprotected_area_has_its_own_reason) {
    static const pqb_err reasons[] = {PQB_ERR_IMAGE_DIGEST, PQB_ERR_IMAGE_KEY,
                                      PQB_ERR_IMAGE_ED25519};
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        AUTO_BUFFER image = copy_of(V1);
        image.data[image.size - PQB_IMAGE_TAIL_SIZE + 8 + 36 * i] ^= 1;
        expect_refused(span_of(&image), reasons[i]);
    }
}

TEST(a_truncated_image_is_refused_as_that) {
    const size_t prefix = 64 + 256 + 12;
    const size_t sizes[] = {32, 200, prefix - 8, prefix, 2000, 5000, V1.size - PQB_IMAGE_TAIL_SIZE};
    sim_geometry geometry = sim_usual;
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        geometry.erased = i % 2 ? 0xFF : 0x00;
        sim_provision(&geometry, FIRST_BUNDLE, (span){V1.data, sizes[i / 2]});
        expect_refusal(PQB_ERR_IMAGE_SIZE);
    }
    expect_refused((span){V1.data, 0}, PQB_ERR_IMAGE_ABSENT);
}

TEST(an_oversized_image_is_refused_with_no_read_outside_its_slot) {
    const uint32_t room = sim_usual.capacity - (uint32_t)V1.size + 256;
    const uint32_t sizes[] = {sim_usual.capacity, 1U << 31, UINT32_MAX - 7000, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        expect_field_refused(12, 4, sizes[i], PQB_ERR_IMAGE_SIZE);
    }
    expect_field_refused(8, 2, 0xFFFC, PQB_ERR_IMAGE_SIZE);
    expect_field_refused(10, 2, 0xFFFF, PQB_ERR_IMAGE_SIZE);
    expect_refused(IMAGE(.counter = 1, .payload_size = room + 1), PQB_ERR_IMAGE_SIZE);
    expect_refused(IMAGE(.counter = 1, .payload_size = room + 1000), PQB_ERR_IMAGE_SIZE);
    start_with(&sim_usual, FIRST_BUNDLE, IMAGE(.counter = 1, .payload_size = room));
}

TEST(a_flag_a_bad_header_or_a_missing_payload_is_refused) {
    for (unsigned bit = 0; bit < 32; bit++) {
        expect_field_refused(16, 4, 1U << bit, PQB_ERR_IMAGE_FLAGS);
    }
    expect_field_refused(8, 2, 28, PQB_ERR_IMAGE_HEADER);
    expect_field_refused(8, 2, 66, PQB_ERR_IMAGE_HEADER);
    expect_field_refused(10, 2, 0, PQB_ERR_IMAGE_NOT_PQ);
    expect_refused(BUNDLE_FILE(.epoch = 1), PQB_ERR_IMAGE_EMPTY);
}

TEST(admission_checks_the_stored_bundle_against_the_root_key) {
    provision_with(V1);
    damage(SIM_LAYOUT->bundles[0], 2000);
    expect_refusal(PQB_ERR_BUNDLE_SIGNATURE);
    provision_with(V1);
    sim.device.roots[0].key[0] ^= 1;
    expect_refusal(PQB_ERR_BUNDLE_ROOT);
    provision_with(V1);
    const span other = BUNDLE(.epoch = 2, .paper = 1);
    nor_replace(flash, SIM_LAYOUT->bundles[0], other.data, other.size);
    expect_refusal(PQB_ERR_BUNDLE_CHANGED);
}

TEST(a_signed_bundle_with_the_same_head_is_still_not_the_journals) {
    start();
    key_set keys = *product_keys(0);
    keys.key[KEY_SERVER_X25519] = product_keys(1)->key[KEY_SERVER_X25519];
    const bundle_request request = {.policy = sim.boot.store.bundle.head.policy, .epoch = 1};
    AUTO_BUFFER other = {0};
    assert_true(bundle_make(&keys, &request, &other));
    assert_memory_equal(other.data, FIRST_BUNDLE.data, sizeof(pqb_bundle_head));
    provision_with(V1);
    nor_replace(flash, SIM_LAYOUT->bundles[0], other.data, other.size);
    expect_refusal(PQB_ERR_BUNDLE_CHANGED);
}

TEST(a_device_with_blank_fuses_boots_nothing) {
    provision_with(V1);
    memset(sim.device.secret, 0xFF, sizeof sim.device.secret);
    expect_refusal(PQB_ERR_BOARD_SECRET);
}

/* The primary slot holds one image for so many reads, and then another. */
static struct {
    uint32_t reads_left;
    span then;
} switching;

static void switch_image(uint32_t offset, uint32_t size) {
    (void)size;
    if (offset - SIM_LAYOUT->primary.offset < SIM_LAYOUT->primary.size &&
        switching.reads_left-- == 0) {
        memcpy(flash->bytes + SIM_LAYOUT->primary.offset, switching.then.data, switching.then.size);
    }
}

/* Switches before each read in turn. Whatever is admitted must be all of V1, with its true seal. */
static void expect_only_v1_admitted(span first, span then) {
    static sim_device fresh;
    provision_with(first);
    sim_save(&fresh);
    sim.before_read = switch_image;
    switching.then = then;
    switching.reads_left = UINT32_MAX;
    for (uint32_t reads = 0; reads == 0 || switching.reads_left > reads; reads++) {
        sim_restore(&fresh);
        switching.reads_left = reads;
        if (sim_boot(PQB_CAUSE_POWER_ON) == PQB_OK) {
            assert_int_equal(STATUS.version.major, 1);
            assert_int_equal(SIM_STATE->image.counter, 1);
            sim.before_read = NULL;
            nor_replace(flash, SIM_LAYOUT->primary, V1.data, V1.size);
            expect_quiet_boot(PQB_CAUSE_WAKE, V1);
            sim.before_read = switch_image;
        }
    }
}

TEST(flash_that_changes_between_two_reads_cannot_get_past_admission) {
    AUTO_BUFFER forged = copy_of(V1);
    forged.data[20] = 9;               /* the version */
    forged.data[100] ^= 1;             /* the payload */
    forged.data[64 + 256 + 4 + 4] = 9; /* the counter */
    forge_classical(&forged);
    const span others[] = {span_of(&forged), IMAGE(.version = 5, .counter = 0)};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        expect_only_v1_admitted(V1, others[i]);
        expect_only_v1_admitted(others[i], V1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_boot_admits_and_the_second_only_rechecks),
        cmocka_unit_test(stripped_reordered_repeated_and_trailing_tlvs_fail_though_validly_signed),
        cmocka_unit_test(the_unprotected_area_holds_its_three_tlvs_and_no_more),
        cmocka_unit_test(valid_ed25519_with_a_forged_mldsa_signature_fails_on_a_flat_battery),
        cmocka_unit_test(each_value_of_the_unprotected_area_has_its_own_reason),
        cmocka_unit_test(a_truncated_image_is_refused_as_that),
        cmocka_unit_test(an_oversized_image_is_refused_with_no_read_outside_its_slot),
        cmocka_unit_test(a_flag_a_bad_header_or_a_missing_payload_is_refused),
        cmocka_unit_test(admission_checks_the_stored_bundle_against_the_root_key),
        cmocka_unit_test(a_signed_bundle_with_the_same_head_is_still_not_the_journals),
        cmocka_unit_test(a_device_with_blank_fuses_boots_nothing),
        cmocka_unit_test(flash_that_changes_between_two_reads_cannot_get_past_admission),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
