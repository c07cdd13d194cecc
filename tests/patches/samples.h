/* Seeded data for the tests of patches, and patches that no maker would write. */
#ifndef PQB_TESTS_PATCHES_SAMPLES_H
#define PQB_TESTS_PATCHES_SAMPLES_H

#include "host/image/patch/patch.h"

/* Each appends: bytes that do not compress, and bytes that do about as well as code. */
void sample_noise(uint64_t *seed, size_t size, buffer *out);
void sample_code(uint64_t *seed, size_t size, buffer *out);

/* Appends `base` with parts moved, repeated, left out, added and slightly changed. */
void sample_edit(uint64_t *seed, span base, buffer *out);

/* Fills an empty buffer with one segment, which claims to make `target` with these commands.
 */
void sample_patch(span base, span target, span commands, buffer *patch);

/* Changes a word of the first segment's header. */
static inline void sample_set_word(buffer *patch, pqb_segment_word word, uint32_t value) {
    pqb_store_le32(patch->data + 4 * (size_t)word, value);
}

#endif
