/* Making patches, in the format of lib/format/patch.h, and applying them as a device does. */
#ifndef PQB_HOST_IMAGE_PATCH_PATCH_H
#define PQB_HOST_IMAGE_PATCH_PATCH_H

#include "host/image/container.h"
#include "lib/format/patch.h"

/* Fills an empty buffer with a patch, which it has checked by applying it. With an empty base that
 * is the target, compressed. The target is not empty. */
bool patch_make(span base, span target, buffer *patch);

/* The same between two signed images, or from nothing if `base_name` is NULL. Any padding is left
 * out, and so are the base's signatures: the patch fits every signing of it. The names are for
 * messages. */
bool patch_make_for_images(const char *base_name, span base, const char *target_name, span target,
                           buffer *patch);

/* Appends the target, by the device's decoder. It records no failure. */
pqb_err patch_apply(span base, span patch, buffer *target);

/* A word of the header of the segment at this position. */
static inline uint32_t patch_word(span patch, size_t position, pqb_segment_word word) {
    return pqb_load_le32(patch.data + position + 4 * (size_t)word);
}

static inline size_t patch_next_segment(span patch, size_t position) {
    return position + PQB_SEGMENT_HEADER_SIZE + patch_word(patch, position, PQB_SEGMENT_PACKED);
}

#endif
