#include "tests/patches/samples.h"

#include <lzma.h>

#include "tests/sim/expect.h"
#include "tests/sim/nor.h"

void sample_noise(uint64_t *seed, size_t size, buffer *out) {
    uint8_t *bytes = buffer_extend(out, 0, size);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)nor_random(seed);
    }
}

void sample_code(uint64_t *seed, size_t size, buffer *out) {
    uint8_t *bytes = buffer_extend(out, 0, size);
    for (size_t at = 0; at < size;) {
        const size_t distance = 1 + nor_random(seed) % (2U << nor_random(seed) % 13);
        const size_t length = nor_random(seed) % 200 == 0 ? 400 : 1 + nor_random(seed) % 6;
        const bool repeats = distance <= at && nor_random(seed) % 3 == 0;
        for (const size_t end = at + length; at < end && at < size; at++) {
            bytes[at] = repeats ? bytes[at - distance] : (uint8_t)(nor_random(seed) % 112);
        }
    }
}

void sample_edit(uint64_t *seed, span base, buffer *out) {
    for (size_t at = 0, parts = 1 + nor_random(seed) % 12; parts != 0; parts--) {
        at = nor_random(seed) % 4 == 0 ? nor_random(seed) % (base.size + 1) : at;
        const size_t size = nor_random(seed) % (base.size - at + 1);
        const size_t start = out->size;
        buffer_append(out, base.data + at, size);
        for (size_t i = 0, gap = 2U << nor_random(seed) % 14; i < size;
             i += 1 + nor_random(seed) % gap) {
            out->data[start + i] += 4;
        }
        at += size;
        sample_code(seed, 1 + nor_random(seed) % (1U << nor_random(seed) % 13), out);
    }
}

void sample_patch(span base, span target, span commands, buffer *patch) {
    lzma_options_lzma options = {
        .dict_size = PQB_LZMA_WINDOW, .mode = LZMA_MODE_FAST, .nice_len = 32, .mf = LZMA_MF_HC3};
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    size_t size = PQB_SEGMENT_HEADER_SIZE;
    buffer_extend(patch, 0, 2 * commands.size + 100);
    assert_int_equal(lzma_raw_buffer_encode(filters, NULL, commands.data, commands.size,
                                            patch->data, &size, patch->size),
                     LZMA_OK);
    patch->size = size;
    sample_set_word(patch, PQB_SEGMENT_MAGIC, PQB_PATCH_MAGIC);
    sample_set_word(patch, PQB_SEGMENT_BASE_SIZE, (uint32_t)base.size);
    sample_set_word(patch, PQB_SEGMENT_BASE_CRC, lzma_crc32(base.data, base.size, 0));
    sample_set_word(patch, PQB_SEGMENT_TARGET_SIZE, (uint32_t)target.size);
    sample_set_word(patch, PQB_SEGMENT_START, 0);
    sample_set_word(patch, PQB_SEGMENT_END, (uint32_t)target.size);
    sample_set_word(patch, PQB_SEGMENT_CRC, lzma_crc32(target.data, target.size, 0));
    sample_set_word(patch, PQB_SEGMENT_PACKED, (uint32_t)size - PQB_SEGMENT_HEADER_SIZE);
}
