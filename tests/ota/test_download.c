/* The downloader on the simulated device, against the server's own blobs. */
#include <string.h>

#include "client/pending.h"
#include "host/fleet/blob.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/sha256.h"
#include "pqboot/ota.h"
#include "tests/ota/wire.h"
#include "tests/sim/steps.h"

static pqb_ota ota;
static pqb_ota_place place;
static pqb_offer offer;
static buffer blob;
static sim_device before;

static struct {
    uint32_t chunks; /* that were asked for */
    uint32_t damaged_offset;
    uint32_t damaged_answers; /* how many more there will be */
    bool ignores_offset;
} server;

static void serve_blob(const pqb_coap_message *request) {
    pqb_coap_message asked = *request;
    asked.block2.offset *= !server.ignores_offset;
    const uint32_t into = server.damaged_offset - asked.block2.offset;
    const bool damages = into < PQB_CHUNK_SIZE && server.damaged_answers > 0;
    const pqb_coap_message response =
        wire_block(&asked, (pqb_coap_bytes){blob.data, (uint32_t)blob.size}, PQB_CHUNK_SIZE);
    server.chunks += asked.block2.offset >= pqb_blob_data_offset(offer.size);
    server.damaged_answers -= damages;
    blob.data[server.damaged_offset] ^= damages;
    wire_deliver(&response, 0);
    blob.data[server.damaged_offset] ^= damages;
}

static void release(span file) {
    memset(&server, 0, sizeof server);
    blob.size = 0;
    offer = (pqb_offer){.size = (uint32_t)file.size};
    assert_true(blob_make(file, offer.key, &blob));
    pqb_sha256(offer.blob, blob.data, blob.size);
    place = (pqb_ota_place){.seeded = true};
    wire_reset(serve_blob);
}

static pqb_err run_download(const void *awake_ms) {
    pqb_ota_init(&ota, &wire_link, &(pqb_coap_settings)PQB_COAP_DEFAULTS, &place);
    return pqb_ota_download(&ota, &offer, *(const uint32_t *)awake_ms);
}

static pqb_err download(uint32_t awake_ms) {
    return sim_run(run_download, &awake_ms);
}

static void expect_staged(span file) {
    const pqb_storage storage = {&sim.port.flash, &sim.boot.device.meter};
    static uint8_t read[PQB_CHUNK_SIZE];
    for (uint32_t at = 0; at < file.size; at += sizeof read) {
        const uint32_t size = pqb_min((uint32_t)file.size - at, sizeof read);
        assert_true(nor_read(&sim.device.flash, SIM_LAYOUT->secondary.offset + at, read, size));
        assert_memory_equal(read, file.data + at, size);
    }
    assert_true(pqb_mark_is_set(&storage, SIM_LAYOUT->secondary, PQB_MARK_MAGIC));
}

/* Bytes that stand in for a release where nothing is installed. */
static span filler(uint64_t seed, size_t size) {
    static uint8_t bytes[140 << 10];
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)nor_random(&seed);
    }
    return (span){bytes, size};
}

TEST(a_release_is_staged_and_installed_but_not_staged_twice) {
    start();
    release(V2);
    assert_int_equal(download(0), PQB_OK);
    assert_int_equal(server.chunks, pqb_blob_chunks(offer.size));
    assert_int_equal(download(0), PQB_ERR_DOWNLOAD_STAGED);
    expect_boot(PQB_CAUSE_SOFTWARE, V2);
}

TEST(a_power_cut_anywhere_costs_at_most_one_sector) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_with(&sim_geometries[i], FIRST_BUNDLE, V1);
        sim_save(&before);
        const uint32_t sector_chunks = pqb_blob_chunks(SIM_LAYOUT->sector_size);
        const span file = filler(i, (2 * sector_chunks + 1) * PQB_CHUNK_SIZE + 77);
        /* Tears differ each time, so try each place more than once. */
        for (uint32_t round = 0;; round++) {
            sim_restore(&before);
            sim.device.flash.random = round;
            release(file);
            sim_cut_power(1 + round / 4, round % 4 != 0);
            if (download(0) == PQB_OK) {
                assert_true(round > 4 * 3 * sector_chunks);
                break;
            }
            const pqb_err again =
                download(0); /* the torn write may have been the last, and whole */
            assert_true(again == PQB_OK || again == PQB_ERR_DOWNLOAD_STAGED);
            assert_true(server.chunks <= pqb_blob_chunks(offer.size) + sector_chunks);
            expect_staged(file);
        }
    }
}

TEST(a_last_write_that_reads_right_only_sometimes_is_made_again) {
    const span file = filler(1, 8192);
    start();
    for (unsigned round = 0; round < 16; round++) {
        const uint32_t last = SIM_LAYOUT->secondary.offset + (round % 2 == 0 ? 4095 : 8191);
        release(file);
        nor_replace(&sim.device.flash, SIM_LAYOUT->secondary, file.data,
                    last + 1 - SIM_LAYOUT->secondary.offset);
        sim.device.flash.weak[last] = 1;
        sim.device.flash.sectors[last / 4096].weak = true;
        assert_int_equal(download(0), PQB_OK);
        assert_int_equal(sim.device.flash.weak[last], 0);
    }
}

TEST(a_download_longer_than_a_wake_resumes_across_reboots) {
    sim_geometry roomy = sim_usual;
    roomy.capacity = 140 << 10;
    const span file = filler(2, roomy.capacity);
    start_with(&roomy, FIRST_BUNDLE, V1);
    release(file);
    unsigned wakes = 0;
    pqb_err result;
    while ((result = download(200)) == PQB_ERR_DOWNLOAD_PAUSED) {
        expect_boot(PQB_CAUSE_WAKE, V1);
        wakes++;
    }
    assert_int_equal(result, PQB_OK);
    assert_in_range(wakes, 5, 10);
    assert_int_equal(server.chunks, 140);
    expect_staged(file);
}

TEST(leftovers_of_another_release_are_not_progress) {
    start();
    release(filler(3, 20000));
    assert_int_equal(download(1), PQB_ERR_DOWNLOAD_PAUSED);
    release(filler(4, 20000));
    assert_int_equal(download(0), PQB_OK);
    assert_int_equal(server.chunks, 20);
    expect_staged(filler(4, 20000));
}

TEST(a_release_that_is_all_there_is_only_requested_again) {
    start();
    place_staged(0, V2);
    release(V2);
    assert_int_equal(download(0), PQB_OK);
    assert_int_equal(server.chunks, 0);
    expect_boot(PQB_CAUSE_SOFTWARE, V2);
}

TEST(a_chunk_or_tag_that_was_damaged_once_is_fetched_again) {
    start();
    for (uint32_t i = 0; i < 2; i++) {
        release(filler(i, 9000));
        server.damaged_offset = i == 0 ? 5 * PQB_TAG_SIZE : 6 * PQB_CHUNK_SIZE;
        server.damaged_answers = 1;
        assert_int_equal(download(0), PQB_OK);
        assert_int_equal(server.chunks, 9 + 1);
        expect_staged(filler(i, 9000));
    }
}

TEST(a_corrupt_chunk_is_never_written) {
    start();
    release(V2);
    server.damaged_offset = PQB_CHUNK_SIZE + 9;
    server.damaged_answers = UINT32_MAX;
    const uint32_t operations = sim.operations;
    assert_int_equal(download(0), PQB_ERR_DOWNLOAD_CHUNK);
    assert_int_equal(sim.operations, operations);

    server.damaged_offset = 6 * PQB_CHUNK_SIZE;
    assert_int_equal(download(0), PQB_ERR_DOWNLOAD_CHUNK);
    const uint8_t *slot = sim.device.flash.bytes + SIM_LAYOUT->secondary.offset;
    assert_true(pqb_all(slot + 5 * PQB_CHUNK_SIZE, SIM_LAYOUT->erased, PQB_CHUNK_SIZE));
    expect_quiet_boot(PQB_CAUSE_SOFTWARE, V1);
}

TEST(a_server_that_ignores_the_offset_cannot_spoil_a_resumed_download) {
    start();
    release(V2);
    assert_int_equal(download(1), PQB_ERR_DOWNLOAD_PAUSED);
    const uint32_t operations = sim.operations;
    server.ignores_offset = true;
    assert_int_equal(download(0), PQB_ERR_COAP_BLOCK);
    assert_int_equal(sim.operations, operations);
    server.ignores_offset = false;
    assert_int_equal(download(0), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, V2);
}

TEST(what_cannot_be_staged_now_is_refused_before_any_datagram) {
    start();
    release(V2);
    offer.size = pqb_layout_capacity(SIM_LAYOUT) + 1;
    assert_int_equal(download(0), PQB_ERR_IMAGE_SIZE);
    offer.size = (uint32_t)V2.size;
    place.seeded = false;
    assert_int_equal(download(0), PQB_ERR_APP_USAGE);
    place.seeded = true;
    install(V2);
    assert_int_equal(download(0), PQB_ERR_APP_ON_TRIAL);
    sim.inputs.battery = 1;
    expect_boot(PQB_CAUSE_POWER_ON, V1);
    assert_int_equal(download(0), PQB_ERR_CHECKIN_POSTPONED);
    assert_int_equal(wire.sent_count, 0);
}

/* The device has lost its RAM since it downloaded V2, which waits for the battery. */
static void start_postponed(const sim_geometry *geometry) {
    start_with(geometry, FIRST_BUNDLE, V1);
    release(V2);
    assert_int_equal(download(0), PQB_OK);
    sim.inputs.battery = 25;
    expect_boot(PQB_CAUSE_POWER_ON, V1);
    place = (pqb_ota_place){.seeded = true};
    wire_reset(serve_blob);
}

TEST(a_release_that_waits_for_the_battery_costs_no_datagram_and_no_write) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_postponed(&sim_geometries[i]);
        const uint32_t operations = sim.operations;
        assert_int_equal(pqb_pending_cancel_other(&ota, &offer), PQB_OK);
        assert_int_equal(download(0), PQB_ERR_DOWNLOAD_STAGED);
        assert_int_equal(wire.sent_count, 0);
        assert_int_equal(sim.operations, operations);
        sim.inputs.battery = 90;
        expect_boot(PQB_CAUSE_POWER_ON, V2);
    }
}

TEST(a_release_whose_trial_lost_power_is_staged_again) {
    start_postponed(&sim_usual);
    sim.inputs.battery = 90;
    expect_boot(PQB_CAUSE_POWER_ON, V2);
    expect_boot(PQB_CAUSE_POWER_ON, V1);
    assert_int_equal(download(0), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, V2);
}

static pqb_err withdraw(const void *nothing) {
    (void)nothing;
    return pqb_pending_cancel_other(&ota, &(pqb_offer){0});
}

TEST(a_withdrawn_release_neither_installs_nor_is_a_fallback_wherever_the_power_fails) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_postponed(&sim_geometries[i]);
        sim_save(&before);
        for (uint32_t round = 0; round < 12; round++) {
            sim_restore(&before);
            sim.device.flash.random = round;
            sim_cut_power(1 + round % 3, round > 2);
            sim_run(withdraw, NULL);
            sim.cut_at = 0;
            assert_int_equal(sim_run(withdraw, NULL), PQB_OK);
            sim.inputs.battery = 90;
            expect_boot(PQB_CAUSE_POWER_ON, V1);
            damage(SIM_LAYOUT->primary, 100);
            assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_ERR_IMAGE_DIGEST);
        }
    }
}

TEST(a_file_that_was_staged_by_other_means_is_not_cancelled) {
    const span other = IMAGE(.version = 3, .counter = 3);
    for (unsigned keeps_trailer = 0; keeps_trailer < 2; keeps_trailer++) {
        start_postponed(&sim_usual);
        if (keeps_trailer) {
            const pqb_region body = {SIM_LAYOUT->secondary.offset, sim_usual.capacity};
            nor_replace(&sim.device.flash, body, other.data, other.size);
        } else {
            assert_int_equal(sim_stage(other), PQB_OK);
        }
        assert_int_equal(sim_run(withdraw, NULL), PQB_OK);
        sim.inputs.battery = 90;
        expect_boot(PQB_CAUSE_POWER_ON, other);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_release_is_staged_and_installed_but_not_staged_twice),
        cmocka_unit_test(a_power_cut_anywhere_costs_at_most_one_sector),
        cmocka_unit_test(a_last_write_that_reads_right_only_sometimes_is_made_again),
        cmocka_unit_test(a_download_longer_than_a_wake_resumes_across_reboots),
        cmocka_unit_test(leftovers_of_another_release_are_not_progress),
        cmocka_unit_test(a_release_that_is_all_there_is_only_requested_again),
        cmocka_unit_test(a_chunk_or_tag_that_was_damaged_once_is_fetched_again),
        cmocka_unit_test(a_corrupt_chunk_is_never_written),
        cmocka_unit_test(a_server_that_ignores_the_offset_cannot_spoil_a_resumed_download),
        cmocka_unit_test(what_cannot_be_staged_now_is_refused_before_any_datagram),
        cmocka_unit_test(a_release_that_waits_for_the_battery_costs_no_datagram_and_no_write),
        cmocka_unit_test(a_release_whose_trial_lost_power_is_staged_again),
        cmocka_unit_test(
            a_withdrawn_release_neither_installs_nor_is_a_fallback_wherever_the_power_fails),
        cmocka_unit_test(a_file_that_was_staged_by_other_means_is_not_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
