/* The patch decoder alone, over spoilt streams and any commands; and the download, over an index
 * and a patch that are spoilt under their encryption, as by someone who has the content key. */
#include <lzma.h>
#include <string.h>

#include "lib/crypto/aead.h"
#include "tests/fuzz/support/device.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/patches/mock_release.h"
#include "tests/patches/samples.h"

static buffer base;
static buffer target;
static buffer sound;     /* from the one to the other */
static buffer to_device; /* from V1 to V2 */

void fuzz_start(void) {
    uint64_t seed = 3;
    devices_make(false, NULL);
    sample_code(&seed, 2000, &base);
    sample_edit(&seed, span_of(&base), &target);
    assert_true(patch_make(span_of(&base), span_of(&target), &sound) &&
                patch_make_for_images("V1", V1, "V2", V2, &to_device));
}

/* It is read only within its bounds, and a result has the CRC that the patch states. */
static void apply(span patch) {
    AUTO_EXACT exact_base = exact_copy(span_of(&base));
    AUTO_EXACT exact_patch = exact_copy(patch);
    AUTO_BUFFER made = {0};
    if (patch_apply(exact_base, exact_patch, &made) == PQB_OK) {
        const uint32_t end = patch_word(patch, 0, PQB_SEGMENT_END);
        assert_int_equal(made.size, patch_word(patch, 0, PQB_SEGMENT_TARGET_SIZE));
        assert_int_equal(lzma_crc32(made.data, end, 0), patch_word(patch, 0, PQB_SEGMENT_CRC));
    }
}

static void spoil_stream(span *input) {
    AUTO_BUFFER patch = {0};
    buffer_append(&patch, sound.data, sound.size);
    take_edits(input, &patch, (size_t[]){0, PQB_SEGMENT_HEADER_SIZE, patch.size}, 3);
    apply(span_of(&patch));
}

static void run_commands(span *input) {
    AUTO_BUFFER patch = {0};
    const span claimed = {base.data, 1 + take_number(input, 2) % base.size};
    sample_patch(span_of(&base), claimed, *input, &patch);
    apply(span_of(&patch));
}

/* Whatever the decoder makes of any bytes, liblzma makes the same. */
static void compare_with_liblzma(span *input) {
    static pqb_lzma lzma;
    static uint8_t expected[1 << 16];
    lzma_options_lzma options = {.dict_size = PQB_LZMA_WINDOW};
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    lzma_stream stream = LZMA_STREAM_INIT;
    assert_int_equal(lzma_raw_decoder(&stream, filters), LZMA_OK);
    stream.next_in = input->data;
    stream.avail_in = input->size;
    stream.next_out = expected;
    stream.avail_out = sizeof expected;
    const lzma_ret result = lzma_code(&stream, LZMA_FINISH);
    const size_t count = stream.total_out;
    lzma_end(&stream);
    pqb_lzma_begin(&lzma);
    for (int32_t size = 1; size > 0 && lzma.produced < sizeof expected / 2;) {
        while (input->size != 0 && !pqb_lzma_is_full(&lzma)) {
            pqb_lzma_give(&lzma, take_byte(input));
        }
        size = pqb_lzma_next(&lzma);
        assert_true(size != PQB_LZMA_END || result == LZMA_STREAM_END);
        for (uint32_t distance = 1; (int32_t)distance <= size; distance++) {
            assert_true(lzma.produced <= count);
            assert_int_equal(pqb_lzma_output(&lzma, distance), expected[lzma.produced - distance]);
        }
    }
}

static void spoil_sealed(span *input, uint8_t *text, uint32_t size, const uint8_t *id,
                         uint32_t use) {
    uint8_t nonce[PQB_AEAD_NONCE_SIZE];
    pqb_patch_nonce(nonce, id, use);
    assert_int_equal(pqb_aead_decrypt(mock.offer.key, nonce, "", 0, text, size, text + size),
                     PQB_VALID);
    take_patches(input, text, pqb_min(size, 80));
    pqb_aead_encrypt(mock.offer.key, nonce, "", 0, text, size, text + size);
}

/* Whatever happens to the index and the patch, the release ends up staged. */
static void download(span *input) {
    take_device(input);
    mock_offer(V2);
    mock_add_patch(V1, span_of(&to_device));
    const uint32_t held = take_byte(input) * 64U;
    nor_replace(&sim.device.flash, SIM_LAYOUT->secondary, V2.data, pqb_min(held, mock.offer.size));
    uint8_t *index = mock.resources[MOCK_INDEX].bytes.data;
    spoil_sealed(input, index, PQB_INDEX_PLAIN_SIZE, index + PQB_INDEX_AT_ID, PQB_NONCE_INDEX);
    for (uint32_t block = 0; block < 2; block++) {
        spoil_sealed(input, mock.resources[MOCK_PATCHES].bytes.data + block * PQB_CHUNK_SIZE,
                     PQB_PATCH_BLOCK, mock.entries[0].id, PQB_NONCE_BLOCK + block);
    }
    const uint32_t awake_ms = take_byte(input);
    pqb_err result = PQB_ERR_DOWNLOAD_PAUSED;
    for (unsigned wakes = 0; wakes < 100 && result == PQB_ERR_DOWNLOAD_PAUSED; wakes++) {
        result = mock_download(awake_ms);
    }
    assert_int_equal(result, PQB_OK);
    assert_true(mock_is_staged());
    expect_firmware_untouched();
}

void fuzz_one(span *input) {
    static void (*const parts[])(span *) = {spoil_stream, run_commands, compare_with_liblzma,
                                            download};
    parts[take_byte(input) % COUNT_OF(parts)](input);
}
