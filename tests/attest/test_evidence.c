/* The device's side of evidence: its claims, its signing cache, and how it treats its caller. */
#include <cbor.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/names.h"
#include "host/image/bundle.h"
#include "host/image/keys/key.h"
#include "lib/attest/cache.h"
#include "lib/crypto/bytes.h"
#include "tests/attest/fixture.h"

static cbor_item_t *load(const uint8_t *bytes, size_t size) {
    struct cbor_load_result result;
    cbor_item_t *item = cbor_load(bytes, size, &result);
    assert_non_null(item);
    assert_int_equal(result.read, size);
    return item;
}

/* This shares no code with the device's writer, or with the appraisal. */
TEST(libcbor_reads_the_token_and_openssl_verifies_it) {
    start_services();
    challenge(PQB_MEASURE_AT_BOOT);
    assert_int_equal(harness.buffer[0], 0xD2); /* tag 18, which libcbor does not know */
    cbor_item_t *message = load(harness.buffer + 1, harness.answer.size - 1);
    assert_int_equal(cbor_array_size(message), 4);
    cbor_item_t **part = cbor_array_handle(message);
    cbor_item_t *header = load(cbor_bytestring_handle(part[0]), cbor_bytestring_length(part[0]));
    cbor_item_t *claims = load(cbor_bytestring_handle(part[2]), cbor_bytestring_length(part[2]));
    assert_int_equal(cbor_get_int(cbor_map_handle(header)->key), 1);
    assert_true(cbor_isa_negint(cbor_map_handle(header)->value));
    assert_int_equal(cbor_get_int(cbor_map_handle(header)->value), 48 - 1);
    assert_int_equal(cbor_map_size(claims), PQB_CLAIMS_ALWAYS);
    assert_int_equal(cbor_get_int(cbor_map_handle(claims)->key), 10);
    assert_memory_equal(cbor_bytestring_handle(cbor_map_handle(claims)->value), NONCE.data, 32);

    cbor_item_t *structure = cbor_new_definite_array(4);
    uint8_t bytes[1024];
    assert_true(cbor_array_push(structure, cbor_move(cbor_build_string("Signature1"))) &&
                cbor_array_push(structure, part[0]) &&
                cbor_array_push(structure, cbor_move(cbor_build_bytestring(harness.buffer, 0))) &&
                cbor_array_push(structure, part[2]));
    const key_message signed_part = {"", bytes, cbor_serialize(structure, bytes, sizeof bytes)};
    AUTO_KEY key =
        key_from_raw(ALGORITHM_MLDSA_44, expecting(V1).identity->public_key, IDENTITY_KEY_SIZE);
    assert_true(key_verifies(key, &signed_part, cbor_bytestring_handle(part[3]),
                             cbor_bytestring_length(part[3])));
    cbor_decref(&structure);
    cbor_decref(&claims);
    cbor_decref(&header);
    cbor_decref(&message);
}

TEST(the_claims_follow_a_trial_and_its_revert) {
    start_services();
    install(V2);
    hand_off(PQB_HANDOFF_MONITOR);
    pqb_claims claims = expect_trusted(V2).claims;
    assert_true(claims.trial && claims.image_counter == 2 && claims.counter == 1);
    assert_true(pqb_all(claims.reverted, 0, sizeof claims.reverted));

    restart(PQB_CAUSE_WATCHDOG);
    sim.inputs.battery = 69;
    sim.inputs.threat = PQB_THREAT_ELEVATED;
    restart(PQB_CAUSE_WAKE);
    claims = expect_trusted(V1).claims;
    pqb_bundle bundle;
    uint8_t digest[32];
    assert_true(bundle_open("", FIRST_BUNDLE, &bundle) == PQB_OK && bundle_digest(&bundle, digest));
    assert_memory_equal(claims.bundle, digest, sizeof digest);
    assert_memory_equal(claims.reverted, expecting(V2).image->digest, sizeof claims.reverted);
    assert_true(!claims.trial && claims.epoch == 1 && !claims.spare_root);
    assert_int_equal(claims.last_failure, PQB_ERR_TRIAL_WATCHDOG);
    assert_int_equal(claims.mode, PQB_MODE_PQC);
    assert_true(claims.threat == PQB_THREAT_ELEVATED && claims.stored_threat == PQB_THREAT_LOW);
    assert_int_equal(claims.battery, 60);
    assert_int_equal(pqb_rules_of(claims.bootloader), PQB_RULES_CURRENT);
}

static void expect_rejection(span file, pqb_err reason, bool reverted, uint32_t count) {
    const pqb_source source = pqb_source_memory(file.data, (uint32_t)file.size);
    pqb_image image;
    uint8_t digest[32];
    assert_int_equal(pqb_image_peek(&source, &image), PQB_OK);
    assert_true(hash_bytes("SHA256", file.data, image.tail_offset, digest));
    restart(PQB_CAUSE_POWER_ON);
    const pqb_claims claims = expect_trusted(V1).claims;
    assert_memory_equal(claims.rejection.label, digest, PQB_LABEL_SIZE);
    assert_int_equal(claims.rejection.reason, reason);
    assert_int_equal(claims.rejection.reverted, reverted);
    assert_int_equal(claims.rejection.count, count);
}

TEST(each_dropped_or_reverted_file_is_named_and_counted) {
    const span foreign = IMAGE(.version = 2, .counter = 2, .keys = 1);
    const span retired = BUNDLE_FILE(.epoch = 1);
    start_services();
    for (uint32_t count = 1; count <= 2; count++) {
        expect_drop(foreign, PQB_ERR_IMAGE_HYBRID);
        expect_rejection(foreign, PQB_ERR_IMAGE_HYBRID, false, count);
    }
    install(V2);
    expect_rejection(V2, PQB_ERR_TRIAL_INTERRUPTED, true, 3);
    expect_drop(retired, PQB_ERR_BUNDLE_RETIRED);
    expect_rejection(retired, PQB_ERR_BUNDLE_RETIRED, false, 4);
}

static void expect_sequence(uint32_t batch, uint32_t index) {
    const pqb_sequence claimed = expect_trusted(V1).claims.sequence;
    assert_true(claimed.era == 1 && claimed.batch == batch && claimed.index == index);
}

TEST(the_sequence_rises_with_each_token) {
    start_services();
    expect_sequence(1, 0);
    restart(PQB_CAUSE_WAKE);
    expect_sequence(1, 1);
    restart(PQB_CAUSE_POWER_ON);
    expect_sequence(2, 0);
}

TEST(the_largest_claims_fit) {
    pqb_claims claims;
    uint8_t bytes[PQB_CLAIMS_MAX];
    pqb_cbor_writer writer = {.out = bytes, .capacity = sizeof bytes};
    memset(&claims, 0xFF, sizeof claims);
    claims.nonce.size = PQB_NONCE_MAX;
    pqb_claims_write(&writer, &claims);
    assert_false(writer.overflow);
}

TEST(the_cache_is_built_once_on_any_flash_and_outlives_new_keys) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_with(&sim_geometries[i], FIRST_BUNDLE, V1);
        hand_off(PQB_HANDOFF_LOCKED);
        if (pqb_cache_region(SIM_LAYOUT).size == 0) {
            assert_int_equal(serve(PQB_REQUEST_EVIDENCE, 0, NONCE), PQB_ERR_SERVICE_NO_ROOM);
            continue;
        }
        expect_trusted(V1);
        const uint32_t operations = sim.operations;
        restart(PQB_CAUSE_WAKE);
        expect_trusted(V1);
        assert_int_equal(sim.operations, operations);
    }
    start_services();
    expect_trusted(V1);
    update(ROTATION);
    assert_int_equal(expect_trusted(ROTATION).claims.last_failure, PQB_NO_FAILURE);
}

TEST(the_cache_keeps_clear_of_the_largest_prepared_keys) {
    pqb_layout layout = {.sector_size = 4096, .tables = {4096, 116 << 10}};
    assert_int_equal(pqb_cache_region(&layout).offset, 4096 + (100 << 10));
    layout.tables.size = 112 << 10; /* it would fit after ML-DSA-44's, but not after ML-DSA-65's */
    assert_int_equal(pqb_cache_region(&layout).size, 0);
    layout.tables.size = 16 << 10; /* the keys are streamed */
    assert_int_equal(pqb_cache_region(&layout).offset, 4096);
    layout.tables.size = 12 << 10;
    assert_int_equal(pqb_cache_region(&layout).size, 0);
}

TEST(a_changed_cache_is_never_signed_with) {
    start_services();
    expect_trusted(V1);
    for (size_t offset = 0; offset < PQB_MLDSA44_CACHE_SIZE + 4; offset += 2209) {
        damage(pqb_cache_region(SIM_LAYOUT), offset);
        const uint32_t operations = sim.operations;
        const pqb_claims claims = expect_trusted(V1).claims;
        assert_true(sim.operations > operations);
        assert_int_equal(claims.last_failure, PQB_ERR_SERVICE_CACHE);
        assert_int_not_equal(claims.stored_threat, PQB_THREAT_LOW);
    }
}

TEST(a_power_cut_while_the_cache_is_built_does_no_harm) {
    sim_device before = {0};
    start_services();
    sim_save(&before);
    pqb_err result = SIM_POWER_CUT;
    uint32_t cut = 0;
    while (result == SIM_POWER_CUT) {
        sim_restore(&before);
        restart(PQB_CAUSE_WAKE);
        sim_cut_power(++cut, true);
        result = serve(PQB_REQUEST_EVIDENCE, 0, NONCE);
        assert_true(result == PQB_OK || pqb_all(harness.buffer + NONCE.size, 0, 4000));
        sim.cut_at = 0;
        restart(PQB_CAUSE_POWER_ON);
        assert_int_equal(expect_trusted(V1).claims.last_failure, PQB_NO_FAILURE);
    }
    assert_true(result == PQB_OK && cut > 30);
    nor_free(&before.flash);
}

/* Signing reads the cache in each attempt, so this runs in the middle of every one. */
static void meddle(__attribute__((unused)) uint32_t offset, __attribute__((unused)) uint32_t size) {
    assert_true(pqb_all(harness.buffer + NONCE.size, 0, sizeof harness.buffer - NONCE.size));
    harness.buffer[0]++;
}

TEST(the_buffer_is_read_once_and_gets_only_the_finished_answer) {
    start_services();
    sim.before_read = meddle;
    expect_trusted(V1);
    assert_true(pqb_all(harness.buffer + harness.answer.size, 0,
                        sizeof harness.buffer - harness.answer.size));
    assert_true(pqb_all(&harness.work, 0, sizeof(pqb_job)));
}

TEST(a_malformed_call_is_refused_and_changes_nothing) {
    static const pqb_call calls[] = {
        {PQB_REQUEST_NONE, 0, NULL, 32, PQB_MAILBOX_CAPACITY},
        {PQB_REQUEST_SEED, 0, NULL, 32, PQB_MAILBOX_CAPACITY},
        {PQB_REQUEST_CHECKIN_SHORT + 1, 0, NULL, 0,
         PQB_MAILBOX_CAPACITY}, /* of a newer application */
        {PQB_REQUEST_EVIDENCE, PQB_MEASURE_FRESH + 1, NULL, 32, PQB_MAILBOX_CAPACITY},
        {PQB_REQUEST_EVIDENCE, 0, NULL, PQB_NONCE_MIN - 1, PQB_MAILBOX_CAPACITY},
        {PQB_REQUEST_EVIDENCE, 0, NULL, PQB_NONCE_MAX + 1, PQB_MAILBOX_CAPACITY},
        {PQB_REQUEST_EVIDENCE, 0, NULL, UINT32_MAX, PQB_MAILBOX_CAPACITY},
        {PQB_REQUEST_EVIDENCE, 0, NULL, 32, PQB_EVIDENCE_MAX - 1},
        {PQB_REQUEST_CHECKIN_SEAL, 0, NULL, 31, PQB_MAILBOX_CAPACITY},
        {PQB_REQUEST_CHECKIN_SEAL, 0, NULL, 32, PQB_CHECKIN_SIZE - 1},
        {PQB_REQUEST_CHECKIN_OPEN, 0, NULL, PQB_RESPONSE_SIZE + 1, PQB_MAILBOX_CAPACITY},
        {PQB_REQUEST_CHECKIN_OPEN, 0, NULL, PQB_RESPONSE_SIZE, PQB_RESPONSE_SIZE - 1},
    };
    start_services();
    const uint32_t operations = sim.operations;
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        pqb_call call = calls[i];
        call.buffer = calloc(1, call.capacity);
        assert_int_equal(pqb_service_answer(&harness.service, &call), PQB_ERR_SERVICE_REQUEST);
        assert_true(call.size == 0 && pqb_all(call.buffer, 0, call.capacity));
        free(call.buffer);
    }
    assert_int_equal(sim.operations, operations);
}

TEST(the_mailbox_is_answered_once_and_not_after_a_power_on) {
    pqb_mailbox *mailbox = &sim.device.shared.mailbox;
    const pqb_mailbox request = {PQB_MAILBOX_MAGIC, PQB_REQUEST_EVIDENCE, .size = PQB_NONCE_MIN};
    start_services();
    *mailbox = request;
    restart(PQB_CAUSE_SOFTWARE);
    pqb_service_answer_mailbox(&harness.service);
    assert_true(mailbox->magic == PQB_MAILBOX_ANSWERED && mailbox->result == PQB_OK);
    const pqb_mailbox answered = *mailbox;
    restart(PQB_CAUSE_WAKE);
    pqb_service_answer_mailbox(&harness.service);
    assert_memory_equal(mailbox, &answered, sizeof answered);

    /* RAM may keep its contents through a short loss of power. */
    sim.inputs.cause = PQB_CAUSE_POWER_ON;
    for (int i = 0; i < 2; i++) {
        *mailbox = i == 0 ? request : answered;
        assert_int_equal(pqb_boot_run(&sim.boot, &sim.scratch, &sim.port, &sim.inputs), PQB_OK);
        pqb_service_answer_mailbox(&harness.service);
        assert_int_equal(mailbox->magic, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(libcbor_reads_the_token_and_openssl_verifies_it),
        cmocka_unit_test(the_claims_follow_a_trial_and_its_revert),
        cmocka_unit_test(each_dropped_or_reverted_file_is_named_and_counted),
        cmocka_unit_test(the_sequence_rises_with_each_token),
        cmocka_unit_test(the_largest_claims_fit),
        cmocka_unit_test(the_cache_is_built_once_on_any_flash_and_outlives_new_keys),
        cmocka_unit_test(the_cache_keeps_clear_of_the_largest_prepared_keys),
        cmocka_unit_test(a_changed_cache_is_never_signed_with),
        cmocka_unit_test(a_power_cut_while_the_cache_is_built_does_no_harm),
        cmocka_unit_test(the_buffer_is_read_once_and_gets_only_the_finished_answer),
        cmocka_unit_test(a_malformed_call_is_refused_and_changes_nothing),
        cmocka_unit_test(the_mailbox_is_answered_once_and_not_after_a_power_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
