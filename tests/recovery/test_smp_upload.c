/* Uploads through recovery, and what the simulated device then boots. */
#include <string.h>

#include "host/image/padding.h"
#include "tests/recovery/session.h"
#include "tests/sim/records.h"

enum {
    PART = 1999,
    TAIL_SHA256 = 136, /* how far before an image's end its digest starts */
};

static nor_flash *const flash = &sim.device.flash;

static span new_image(void) {
    return product_image((image_spec){.version = 2, .build = 70000, .counter = 2});
}

static span image_with_bundle(uint32_t epoch) {
    return product_image((image_spec){
        .version = 3, .counter = 3, .bundle = product_bundle((bundle_spec){.epoch = epoch})});
}

static void send_from(span file, size_t offset) {
    for (; offset < file.size; offset += PART) {
        request(WIRE_UPLOAD, wire_part(file, offset, PART));
    }
}

/* The responses to the parts from `offset`. The last names `refusal`, unless that is NULL. */
static void expect_from(span file, size_t offset, const char *refusal) {
    for (offset += PART; offset < file.size; offset += PART) {
        expect_response("{'off':%zu}", offset);
    }
    if (refusal != NULL) {
        expect_response("{'rc':9,'rsn':'%s'}", refusal);
    } else {
        expect_response("{'off':%zu}", file.size);
    }
}

static void upload(span file, const char *refusal) {
    send_from(file, 0);
    serve();
    expect_from(file, 0, refusal);
}

static void expect_boot_of(span image) {
    assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), PQB_OK);
    assert_true(sim_holds(image));
}

static void start(void) {
    provision(&sim_usual);
    assert_int_equal(enter_recovery(), PQB_OK);
}

static void start_without_journal(void) {
    provision(&sim_usual);
    nor_replace(flash, SIM_LAYOUT->journal, "", 0);
    assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_ERR_JOURNAL_EMPTY);
}

static void expect_recovered_at_high_threat(span image) {
    expect_boot_of(image);
    assert_int_equal(sim_confirm(), PQB_OK);
    expect_boot_of(image);
    assert_false(sim.boot.status.trial);
    assert_int_equal(sim.boot.status.threat, PQB_THREAT_HIGH);
}

static char *entry(span image, unsigned slot, const char *version) {
    AUTO_TEXT hash = text_hex(image.data + image.size - TAIL_SHA256, 32);
    return text_format(
        "{'slot':%u,'version':'%s','hash':'%s','bootable':true,%s,'permanent':false}", slot,
        version, hash,
        slot == 0 ? "'active':true,'confirmed':true,'pending':false"
                  : "'active':false,'confirmed':false,'pending':true");
}

TEST(a_damaged_image_is_replaced_on_any_flash_with_or_without_padding) {
    for (unsigned i = 0; i < 8; i++) {
        sim_geometry geometry = sim_usual;
        geometry.write_unit = 1U << 3 * (i / 2);
        geometry.erased = i % 4 < 2 ? 0xFF : 0x00;
        geometry.ecc = i >= 4;
        provision(&geometry);
        flash->bytes[SIM_LAYOUT->primary.offset + 100] ^= 1;
        assert_int_not_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_OK);

        AUTO_BUFFER file = {0};
        buffer_append(&file, new_image().data, new_image().size);
        if (i % 2 != 0) {
            padding_append(&file, &(padding){0xFF, 8, true, false},
                           SIM_LAYOUT->secondary.size - file.size);
        }
        upload((span){file.data, file.size}, NULL);
        expect_boot_of(new_image());
        assert_true(sim.boot.status.trial);
    }
}

TEST(only_admitted_images_are_listed_and_confirming_skips_no_trial) {
    AUTO_TEXT old = entry(factory_image(), 0, "1.0.0");
    AUTO_TEXT new = entry(new_image(), 1, "2.0.0.70000");
    const uint8_t *hash = new_image().data + new_image().size - TAIL_SHA256;
    provision(&sim_usual);
    assert_int_equal(sim_stage(new_image()), PQB_OK);
    enter_recovery();
    request(WIRE_LIST, NULL);
    request(WIRE_SET_STATE, wire_with(NULL, "hash", cbor_build_bytestring(hash, 32)));
    request(WIRE_SET_STATE, wire_with(NULL, "hash", cbor_build_bytestring(hash, 31)));
    send_from(new_image(), 0);
    request(WIRE_SET_STATE, wire_with(wire_with(NULL, "confirm", cbor_build_bool(true)), "hash",
                                      cbor_build_bytestring(hash, 32)));
    serve();
    expect_response("{'images':[%s]}", old);
    expect_response("{'rc':5}");
    expect_response("{'rc':3}");
    expect_from(new_image(), 0, NULL);
    expect_response("{'images':[%s,%s]}", old, new);
    expect_boot_of(new_image());
    expect_boot_of(factory_image());

    start_without_journal();
    request(WIRE_LIST, NULL);
    serve();
    expect_response("{'images':[]}");
}

TEST(a_repeated_or_wrong_offset_gets_the_expected_one) {
    const span file = new_image();
    start();
    request(WIRE_UPLOAD, wire_part(file, PART, PART));
    request(WIRE_UPLOAD, wire_part(factory_image(), 0, 7));
    request(WIRE_UPLOAD, wire_part(file, 0, PART));
    request(WIRE_UPLOAD, wire_part(file, 1, PART));
    request(WIRE_UPLOAD, wire_part(file, PART + 1, PART));
    request(WIRE_UPLOAD, wire_with(wire_with(NULL, "off", cbor_build_uint64((1ULL << 32) + PART)),
                                   "data", cbor_build_bytestring(file.data, 9)));
    send_from(file, PART);
    request(WIRE_UPLOAD, wire_part(file, file.size - 1, 1));
    request(WIRE_UPLOAD, wire_part(file, file.size, 0));
    serve();
    expect_response("{'off':0}");
    expect_response("{'off':7}");
    for (unsigned i = 0; i < 4; i++) {
        expect_response("{'off':%d}", PART);
    }
    expect_from(file, PART, NULL);
    expect_response("{'off':%zu}", file.size);
    expect_response("{'off':%zu}", file.size);
    expect_boot_of(file);
}

TEST(a_forgery_is_refused_each_time_that_it_is_asked_and_the_reason_is_kept) {
    AUTO_BUFFER bytes = {0};
    buffer_append(&bytes, new_image().data, new_image().size);
    bytes.data[bytes.size - 10] ^= 1;
    const span forged = {bytes.data, bytes.size};
    start();
    send_from(forged, 0);
    request(WIRE_UPLOAD, wire_part(forged, forged.size - 1, 1));
    serve();
    expect_from(forged, 0, "image-ed25519");
    expect_response("{'rc':9,'rsn':'image-ed25519'}");
    expect_boot_of(factory_image());
    assert_int_equal(sim.boot.status.last_failure, PQB_ERR_IMAGE_ED25519);
}

TEST(a_refused_upload_may_be_followed_by_another_but_an_accepted_one_may_not) {
    const span older = product_image((image_spec){0});
    start();
    send_from(older, 0);
    send_from(new_image(), 0);
    request(WIRE_UPLOAD, wire_part(older, 0, PART));
    request(WIRE_ERASE, NULL);
    serve();
    expect_from(older, 0, "image-counter");
    expect_from(new_image(), 0, NULL);
    expect_response("{'rc':6}");
    expect_response("{'rc':6}");
    expect_boot_of(new_image());
}

TEST(sizes_are_required_and_bounded) {
    const span file = new_image();
    AUTO_BUFFER longer = {0};
    buffer_append(&longer, file.data, file.size);
    buffer_extend(&longer, 0, 1);
    start();
    request(WIRE_UPLOAD, wire_part((span){file.data, 0}, 0, 0));
    request(WIRE_UPLOAD, wire_with(NULL, "off", cbor_build_uint8(1)));
    request(WIRE_UPLOAD, wire_part((span){file.data, SIM_LAYOUT->secondary.size + 1}, 0, 9));
    request(WIRE_UPLOAD, wire_part((span){file.data, (1ULL << 32) + 100}, 0, 9));
    request(WIRE_UPLOAD, wire_part(file, 0, PART));
    send_from((span){longer.data, longer.size}, PART);
    serve();
    expect_response("{'rc':3}");
    expect_response("{'rc':3}");
    expect_response("{'rc':9,'rsn':'image-size'}");
    expect_response("{'rc':9,'rsn':'image-size'}");
    expect_from(file, 0, "image-size");
}

TEST(what_the_slot_held_before_does_not_complete_a_truncated_file) {
    provision(&sim_usual);
    assert_int_equal(sim_stage(new_image()), PQB_OK);
    enter_recovery();
    upload((span){new_image().data, sim_usual.sector_size}, "image-size");
    expect_boot_of(factory_image());
    assert_int_equal(sim.boot.status.update, PQB_UPDATE_NONE);
}

TEST(erase_withdraws_a_staged_update_and_spares_the_primary_slot) {
    provision(&sim_usual);
    assert_int_equal(sim_stage(new_image()), PQB_OK);
    enter_recovery();
    request(WIRE_ERASE, wire_with(NULL, "slot", cbor_build_uint8(0)));
    request(WIRE_ERASE, NULL);
    serve();
    expect_response("{'rc':3}");
    expect_response("{}");
    for (uint32_t at = 0; at <= sim_usual.sector_size; at += sim_usual.sector_size) {
        assert_int_equal(flash->bytes[SIM_LAYOUT->secondary.offset + at], sim_usual.erased);
    }
    expect_boot_of(factory_image());
    assert_int_equal(sim.boot.status.update, PQB_UPDATE_NONE);
}

TEST(without_a_journal_only_a_current_bundle_recovers_the_device) {
    start_without_journal();
    upload(new_image(), "bundle-needed");
    upload(image_with_bundle(1), "bundle-retired");
    upload(product_bundle_file((bundle_spec){.epoch = 1}), "bundle-retired");
    assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), PQB_ERR_JOURNAL_EMPTY);
    upload(image_with_bundle(2), NULL);
    expect_recovered_at_high_threat(image_with_bundle(2));

    start_without_journal();
    upload(product_bundle_file((bundle_spec){.epoch = 2}), NULL);
    expect_recovered_at_high_threat(factory_image());
}

TEST(a_journal_of_a_newer_version_is_not_recovered_as_a_lost_one) {
    start();
    records_add(PQB_RECORD_MAJOR + 1, 0, 600);
    assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_ERR_JOURNAL_VERSION);
    const uint32_t operations = sim.operations;
    request(WIRE_UPLOAD, wire_part(image_with_bundle(2), 0, PART));
    serve();
    expect_response("{'rc':9,'rsn':'journal-version'}");
    assert_int_equal(sim.operations, operations);
    assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), PQB_ERR_JOURNAL_VERSION);
}

TEST(the_bundle_that_recovers_a_lost_journal_pins_its_class) {
    const span bundle = product_bundle((bundle_spec){.epoch = 2, .product_class = 7});
    const span image =
        product_image((image_spec){.counter = 1, .product_class = 7, .bundle = bundle});
    start_without_journal();
    upload(image, NULL);
    expect_boot_of(image);
    assert_int_equal(sim_confirm(), PQB_OK);
    enter_recovery();
    upload(image_with_bundle(3), "bundle-class");
}

TEST(a_damaged_bundle_is_repaired_by_an_image_that_carries_it) {
    provision(&sim_usual);
    nor_replace(flash, SIM_LAYOUT->bundles[0], "", 0);
    assert_int_not_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_OK);
    upload(image_with_bundle(2), NULL);
    expect_boot_of(image_with_bundle(2));
}

TEST(a_board_without_a_secret_takes_no_upload) {
    provision(&sim_usual);
    memset(sim.device.secret, 0xFF, sizeof sim.device.secret);
    assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_ERR_BOARD_SECRET);
    request(WIRE_UPLOAD, wire_part(new_image(), 0, PART));
    serve();
    expect_response("{'rc':6}");
}

TEST(a_worn_slot_is_reported) {
    start();
    flash->sectors[SIM_LAYOUT->secondary.offset / sim_usual.sector_size].worn = true;
    request(WIRE_UPLOAD, wire_part(new_image(), 0, PART));
    serve();
    expect_response("{'rc':1,'rsn':'flash-write'}");
}

TEST(the_backup_is_spared_while_the_journal_cannot_record_the_end_of_a_trial) {
    provision(&sim_usual);
    assert_int_equal(sim_stage(new_image()), PQB_OK);
    expect_boot_of(new_image());
    assert_int_equal(sim_confirm(), PQB_OK);
    for (uint32_t i = 0; i < sim_usual.journal_sectors; i++) {
        flash->sectors[SIM_LAYOUT->journal.offset / sim_usual.sector_size + i].worn = true;
    }
    assert_int_equal(enter_recovery(), PQB_ERR_FLASH_WRITE);
    nor_clear_counts(flash);
    request(WIRE_UPLOAD, wire_part(new_image(), 0, PART));
    serve();
    expect_response("{'rc':1,'rsn':'flash-write'}");
    assert_int_equal(nor_total(flash, SIM_LAYOUT->secondary).erases, 0);
}

TEST(a_power_cut_anywhere_in_an_upload_leaves_one_image_or_the_other) {
    sim_device before = {0};
    start();
    sim_save(&before);
    pqb_err result = SIM_POWER_CUT;
    unsigned cuts = 0;
    while (result == SIM_POWER_CUT) {
        sim_restore(&before);
        enter_recovery();
        send_from(new_image(), 0);
        sim_cut_power(++cuts, true);
        result = serve();
        sim.cut_at = 0;
        from_device.size = 0;
        assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_OK);
        assert_true(sim_holds(new_image()) || (result != PQB_OK && sim_holds(factory_image())));
    }
    assert_true(cuts > 15);
    nor_free(&before.flash);
}

static size_t answered_before_admission;

static void note_admission(uint32_t offset, uint32_t size) {
    (void)size;
    if (offset == SIM_LAYOUT->bundles[0].offset && answered_before_admission == 0) {
        answered_before_admission = from_device.size;
    }
}

TEST(a_slow_board_answers_every_request_before_it_begins_an_admission) {
    AUTO_TEXT old = entry(factory_image(), 0, "1.0.0");
    AUTO_TEXT new = entry(new_image(), 1, "2.0.0.70000");
    start();
    session_prompt_size = 0;
    sim.before_read = note_admission;
    send_from(new_image(), 0);
    request(WIRE_LIST, NULL);
    request(WIRE_RESET, NULL);
    serve();
    assert_int_equal(answered_before_admission, from_device.size);
    expect_from(new_image(), 0, NULL);
    expect_response("{'images':[%s,%s]}", old, new);
    sim.inputs.battery = 0;
    expect_boot_of(new_image());
}

TEST(a_slow_board_recovers_from_a_lost_journal_and_refuses_as_any_other) {
    start_without_journal();
    session_prompt_size = 0;
    upload(image_with_bundle(1), NULL);
    assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), PQB_ERR_JOURNAL_EMPTY);
    upload(image_with_bundle(2), NULL);
    expect_recovered_at_high_threat(image_with_bundle(2));
}

TEST(an_empty_part_asks_a_slow_board_for_its_verdict) {
    const span older = product_image((image_spec){0});
    start();
    session_prompt_size = 0;
    send_from(older, 0);
    request(WIRE_UPLOAD, wire_part(older, older.size, 0));
    serve();
    expect_from(older, 0, NULL);
    expect_response("{'rc':9,'rsn':'image-counter'}");
    expect_boot_of(factory_image());
    assert_int_equal(sim.boot.status.update, PQB_UPDATE_NONE);
}

static void lose_power_in_admission(uint32_t offset, uint32_t size) {
    (void)size;
    if (offset == SIM_LAYOUT->bundles[0].offset) {
        sim_cut_power(1, false);
    }
}

TEST(a_whole_upload_outlives_a_power_cut_before_its_admission) {
    start();
    session_prompt_size = 0;
    sim.before_read = lose_power_in_admission;
    send_from(new_image(), 0);
    assert_int_equal(serve(), SIM_POWER_CUT);
    sim.before_read = NULL;
    expect_boot_of(new_image());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_image_is_replaced_on_any_flash_with_or_without_padding),
        cmocka_unit_test(only_admitted_images_are_listed_and_confirming_skips_no_trial),
        cmocka_unit_test(a_repeated_or_wrong_offset_gets_the_expected_one),
        cmocka_unit_test(a_forgery_is_refused_each_time_that_it_is_asked_and_the_reason_is_kept),
        cmocka_unit_test(a_refused_upload_may_be_followed_by_another_but_an_accepted_one_may_not),
        cmocka_unit_test(sizes_are_required_and_bounded),
        cmocka_unit_test(what_the_slot_held_before_does_not_complete_a_truncated_file),
        cmocka_unit_test(erase_withdraws_a_staged_update_and_spares_the_primary_slot),
        cmocka_unit_test(without_a_journal_only_a_current_bundle_recovers_the_device),
        cmocka_unit_test(a_journal_of_a_newer_version_is_not_recovered_as_a_lost_one),
        cmocka_unit_test(the_bundle_that_recovers_a_lost_journal_pins_its_class),
        cmocka_unit_test(a_damaged_bundle_is_repaired_by_an_image_that_carries_it),
        cmocka_unit_test(a_board_without_a_secret_takes_no_upload),
        cmocka_unit_test(a_worn_slot_is_reported),
        cmocka_unit_test(the_backup_is_spared_while_the_journal_cannot_record_the_end_of_a_trial),
        cmocka_unit_test(a_power_cut_anywhere_in_an_upload_leaves_one_image_or_the_other),
        cmocka_unit_test(a_slow_board_answers_every_request_before_it_begins_an_admission),
        cmocka_unit_test(a_slow_board_recovers_from_a_lost_journal_and_refuses_as_any_other),
        cmocka_unit_test(an_empty_part_asks_a_slow_board_for_its_verdict),
        cmocka_unit_test(a_whole_upload_outlives_a_power_cut_before_its_admission),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
