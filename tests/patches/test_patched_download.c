/* Patches on the simulated device: downloaded, and through the streaming calls. */
#include "host/image/sign.h"
#include "pqboot/app_patch.h"
#include "pqboot/try.h"
#include "tests/patches/mock_release.h"
#include "tests/patches/samples.h"
#include "tests/sim/steps.h"

#define FETCHED(resource) (mock.resources[resource].fetched)

enum {
    PATCH = MOCK_PATCHES,
    COMPRESSED,
    MOST_AGAIN = 32 << 10,
};

static buffer old_image;
static buffer new_image;
static buffer patch; /* of two segments */
static buffer compressed;
static sim_device before;

static void sign(uint8_t version, span payload, buffer *image) {
    const sign_request request = {
        .payload = payload, .version = {.major = version}, .counter = version, .header_size = 64};
    assert_true(image_sign("image", product_keys(0), &request, image));
}

static int make_files(void **state) {
    (void)state;
    uint64_t seed = 1;
    AUTO_BUFFER old_code = {0};
    AUTO_BUFFER new_code = {0};
    sample_code(&seed, 30000, &old_code);
    buffer_append(&new_code, old_code.data, 17000);
    sample_noise(&seed, 20000, &new_code);
    buffer_append(&new_code, old_code.data + 17000, 13000);
    sign(1, span_of(&old_code), &old_image);
    sign(2, span_of(&new_code), &new_image);
    assert_true(
        patch_make_for_images("old", span_of(&old_image), "new", span_of(&new_image), &patch) &&
        patch_make_for_images(NULL, (span){0}, "new", span_of(&new_image), &compressed));
    assert_true(patch_next_segment(span_of(&patch), 0) < patch.size);
    return 0;
}

static void offer_with(span first_patch) {
    mock_offer(span_of(&new_image));
    mock_add_patch(span_of(&old_image), first_patch);
    mock_add_patch((span){0}, span_of(&compressed));
}

static void start_on(sim_geometry geometry, span image) {
    geometry.capacity = pqb_round_up(64 << 10, geometry.sector_size);
    start_with(&geometry, FIRST_BUNDLE, image);
    offer_with(span_of(&patch));
}

static void start_usual(void) {
    start_on(sim_usual, span_of(&old_image));
}

static void expect_installed(void) {
    assert_int_equal(mock_download(0), PQB_OK);
    expect_boot(PQB_CAUSE_SOFTWARE, span_of(&new_image));
}

TEST(the_patch_and_the_index_are_all_that_is_fetched_on_any_flash) {
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_on(sim_geometries[i], span_of(&old_image));
        expect_installed();
        assert_int_equal(mock_take_fetched(), PQB_INDEX_SIZE + patch_fetched_size(mock.entries));
    }
}

TEST(another_signing_of_the_base_takes_the_same_patch) {
    container parts;
    AUTO_BUFFER twin = {0};
    assert_int_equal(container_parse("old", span_of(&old_image), ERROR_INPUT, &parts), PQB_OK);
    sign(1, parts.payload, &twin);
    start_on(sim_usual, span_of(&twin));
    twin.data[twin.size - 1000] ^= 1; /* in case the signer is deterministic */
    nor_replace(&sim.device.flash, SIM_LAYOUT->primary, twin.data, twin.size);
    assert_int_equal(mock_download(0), PQB_OK);
    assert_true(mock_is_staged() && FETCHED(COMPRESSED) == 0);
}

TEST(another_base_asks_only_for_the_compressed_image) {
    start_on(sim_usual, V1);
    expect_installed();
    assert_true(FETCHED(PATCH) == 0 && FETCHED(MOCK_BLOB) == 0);
}

TEST(a_base_that_differs_past_its_header_costs_one_block) {
    start_usual();
    damage(SIM_LAYOUT->primary, 29000);
    assert_int_equal(mock_download(0), PQB_OK);
    assert_true(mock_is_staged() && FETCHED(PATCH) == PQB_CHUNK_SIZE && FETCHED(MOCK_BLOB) == 0);
}

/* `step` is 1 to cut the power before and inside every operation. */
static void cut_everywhere(uint32_t step) {
    sim_save(&before);
    const uint32_t first = sim.operations;
    assert_int_equal(mock_download(0), PQB_OK);
    const uint32_t operations = sim.operations - first;
    const uint32_t needed = mock_take_fetched();
    for (uint32_t round = 0; round < 2 * operations; round += step) {
        sim_restore(&before);
        sim.device.flash.random = round;
        sim_cut_power(1 + round / 2, round % 2 != 0);
        assert_int_equal(mock_download(0), SIM_POWER_CUT);
        const uint32_t done = sim.operations;
        const pqb_err again = mock_download(0); /* the torn write may have been the last */
        assert_true(again == PQB_OK || again == PQB_ERR_DOWNLOAD_STAGED);
        assert_true(mock_is_staged() && FETCHED(MOCK_BLOB) == 0);
        assert_in_range(mock_take_fetched(), needed, needed + MOST_AGAIN);
        assert_true(round < operations * 3 / 2 || SIM_LAYOUT->sector_size > PQB_PATCH_PAGE ||
                    sim.operations - done < operations / 2);
    }
}

TEST(a_power_cut_at_any_operation_costs_at_most_32_kib_of_a_patch) {
    start_usual();
    cut_everywhere(1);
    for (size_t i = 0; i < SIM_GEOMETRY_COUNT; i++) {
        start_on(sim_geometries[i], span_of(&old_image));
        cut_everywhere(SIM_LAYOUT->write_unit == 1 ? 61 : 23);
    }
}

TEST(a_power_cut_costs_at_most_32_kib_of_the_compressed_image) {
    assert_true(compressed.size > MOST_AGAIN + 8000);
    start_on(sim_usual, V1);
    cut_everywhere(3);
}

TEST(a_last_page_that_reads_right_only_sometimes_is_made_again) {
    start_usual();
    for (unsigned round = 0; round < 16; round++) {
        const uint32_t held = round % 2 == 0 ? 2 * PQB_PATCH_PAGE : (uint32_t)new_image.size;
        const uint32_t last = SIM_LAYOUT->secondary.offset + held - 1;
        nor_replace(&sim.device.flash, SIM_LAYOUT->secondary, new_image.data, held);
        sim.device.flash.weak[last] = 1;
        sim.device.flash.sectors[last / 4096].weak = true;
        assert_int_equal(mock_download(0), PQB_OK);
        assert_int_equal(sim.device.flash.weak[last], 0);
    }
}

/* Returns the number of pauses. */
static unsigned download_in_short_wakes(void) {
    unsigned pauses = 0;
    pqb_err result;
    while ((result = mock_download(1)) == PQB_ERR_DOWNLOAD_PAUSED) {
        assert_true(++pauses < 30);
    }
    assert_int_equal(result, PQB_OK);
    assert_true(mock_is_staged());
    return pauses;
}

TEST(a_pause_costs_a_few_blocks) {
    for (unsigned has_base = 0; has_base < 2; has_base++) {
        start_on(sim_usual, has_base ? span_of(&old_image) : V1);
        const unsigned pauses = download_in_short_wakes();
        assert_true(pauses >= 2);
        assert_true(mock_take_fetched() <= (has_base ? patch.size : compressed.size) * 102 / 100 +
                                               PQB_INDEX_SIZE + pauses * 5 * PQB_CHUNK_SIZE);
    }
}

/* As if the maker had a fault: the patch is genuine, and makes a file with one wrong byte. */
static void offer_false_patch(void) {
    AUTO_BUFFER false_patch = {0};
    const span base = {old_image.data, patch_word(span_of(&patch), 0, PQB_SEGMENT_BASE_SIZE)};
    new_image.data[5000] ^= 1;
    assert_true(patch_make(base, span_of(&new_image), &false_patch));
    new_image.data[5000] ^= 1;
    sample_set_word(&false_patch, PQB_SEGMENT_CRC, patch_word(span_of(&patch), 0, PQB_SEGMENT_CRC));
    offer_with(span_of(&false_patch));
}

TEST(a_patch_that_makes_wrong_bytes_gives_way_even_in_short_wakes) {
    start_usual();
    offer_false_patch();
    expect_installed();
    start_usual();
    offer_false_patch();
    download_in_short_wakes();
}

TEST(a_patch_that_undoes_the_fallbacks_work_is_not_tried_at_each_wake) {
    AUTO_BUFFER other = {0};
    AUTO_BUFFER other_patch = {0};
    buffer_extend(&other, 0, new_image.size);
    assert_true(patch_make((span){0}, span_of(&other), &other_patch));
    start_usual();
    mock_offer(span_of(&new_image));
    other.data[0] = 1; /* its page table matches neither it nor the release */
    mock.file = span_of(&other);
    mock_add_patch((span){0}, span_of(&other_patch));
    mock.file = span_of(&new_image);
    download_in_short_wakes();
}

TEST(a_patch_to_a_file_of_another_size_gives_way) {
    static const size_t sizes[] = {8192, 60000, 200000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        AUTO_BUFFER other = {0};
        AUTO_BUFFER other_patch = {0};
        buffer_extend(&other, 0, sizes[i]);
        assert_true(patch_make((span){0}, span_of(&other), &other_patch));
        start_usual();
        mock_offer((span){new_image.data, PQB_PATCH_PAGE});
        mock_add_patch((span){0}, span_of(&other_patch));
        assert_int_equal(mock_download(0), PQB_OK);
        assert_true(mock_is_staged());
    }
}

TEST(damage_leads_to_the_whole_image_and_keeps_what_was_made) {
    start_usual();
    mock.resources[PATCH].bytes.data[20 * PQB_CHUNK_SIZE] ^= 1;
    mock.resources[COMPRESSED].bytes.size = 0;
    expect_installed();
    assert_in_range(FETCHED(MOCK_BLOB), 1, new_image.size - 30000);
}

TEST(an_index_that_is_absent_short_or_forged_leads_to_the_whole_image) {
    static const size_t sizes[] = {0, PQB_INDEX_SIZE - 1, PQB_INDEX_SIZE};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        start_usual();
        mock.resources[MOCK_INDEX].bytes.size = sizes[i];
        mock.resources[MOCK_INDEX].bytes.data[4] ^= 1;
        expect_installed();
        assert_true(FETCHED(PATCH) == 0 && FETCHED(COMPRESSED) == 0);
    }
}

TEST(a_silent_link_is_no_reason_for_a_larger_download) {
    start_usual();
    for (uint32_t nth = 1; nth < 25; nth += 11) {
        mock.times_out = mock.fetches + nth;
        assert_int_equal(mock_download(0), PQB_ERR_COAP_TIMEOUT);
    }
    expect_installed();
    assert_true(FETCHED(COMPRESSED) == 0 && FETCHED(MOCK_BLOB) == 0);
}

static uint32_t checkpoint;

/* Sends `patch` from the checkpoint up to this size, in pieces of many sizes. */
static pqb_err stream(const void *size) {
    const uint32_t end = (uint32_t) * (const size_t *)size;
    PQB_TRY(pqb_app_patch_begin(checkpoint));
    for (uint32_t at = checkpoint, piece = 0; at < end; at += piece) {
        piece = pqb_min(end - at, 1 + at % 777);
        PQB_TRY(pqb_app_patch_write(patch.data + at, piece));
        checkpoint = pqb_app_patch_checkpoint();
    }
    return pqb_app_patch_end();
}

TEST(a_streamed_patch_resumes_from_its_checkpoint) {
    start_usual();
    sim_save(&before);
    uint32_t furthest = 0;
    for (uint32_t nth = 1;; nth += 7) {
        sim_restore(&before);
        checkpoint = 0;
        sim_cut_power(nth, true);
        if (sim_run(stream, &patch.size) == PQB_OK) {
            break;
        }
        furthest = checkpoint;
        assert_int_equal(sim_run(stream, &patch.size), PQB_OK);
        assert_true(mock_is_staged());
    }
    sim.cut_at = 0;
    assert_int_equal(furthest, patch_next_segment(span_of(&patch), 0));
    expect_boot(PQB_CAUSE_SOFTWARE, span_of(&new_image));
    assert_int_equal(sim_run(stream, &patch.size), PQB_ERR_APP_ON_TRIAL);
}

TEST(a_streamed_patch_that_fails_requests_nothing) {
    start_usual();
    checkpoint = 0;
    assert_int_equal(sim_run(stream, &(size_t){patch.size - 1}), PQB_ERR_PATCH_DAMAGED);
    expect_quiet_boot(PQB_CAUSE_SOFTWARE, span_of(&old_image));

    for (unsigned is_small = 0; is_small < 2; is_small++) {
        is_small ? start() : start_on(sim_usual, V1);
        const uint32_t operations = sim.operations;
        checkpoint = 0;
        assert_int_equal(sim_run(stream, &patch.size),
                         is_small ? PQB_ERR_IMAGE_SIZE : PQB_ERR_PATCH_BASE);
        assert_int_equal(pqb_app_patch_write(patch.data, 1), PQB_ERR_APP_USAGE);
        assert_int_equal(pqb_app_patch_end(), PQB_ERR_APP_USAGE);
        assert_int_equal(sim.operations, operations);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_patch_and_the_index_are_all_that_is_fetched_on_any_flash),
        cmocka_unit_test(another_signing_of_the_base_takes_the_same_patch),
        cmocka_unit_test(another_base_asks_only_for_the_compressed_image),
        cmocka_unit_test(a_base_that_differs_past_its_header_costs_one_block),
        cmocka_unit_test(a_power_cut_at_any_operation_costs_at_most_32_kib_of_a_patch),
        cmocka_unit_test(a_power_cut_costs_at_most_32_kib_of_the_compressed_image),
        cmocka_unit_test(a_last_page_that_reads_right_only_sometimes_is_made_again),
        cmocka_unit_test(a_pause_costs_a_few_blocks),
        cmocka_unit_test(a_patch_that_makes_wrong_bytes_gives_way_even_in_short_wakes),
        cmocka_unit_test(a_patch_that_undoes_the_fallbacks_work_is_not_tried_at_each_wake),
        cmocka_unit_test(a_patch_to_a_file_of_another_size_gives_way),
        cmocka_unit_test(damage_leads_to_the_whole_image_and_keeps_what_was_made),
        cmocka_unit_test(an_index_that_is_absent_short_or_forged_leads_to_the_whole_image),
        cmocka_unit_test(a_silent_link_is_no_reason_for_a_larger_download),
        cmocka_unit_test(a_streamed_patch_resumes_from_its_checkpoint),
        cmocka_unit_test(a_streamed_patch_that_fails_requests_nothing),
    };
    return cmocka_run_group_tests(tests, make_files, NULL);
}
