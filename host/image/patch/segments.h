/* Writes a patch's segments: near copies become commands, and liblzma packs those. */
#ifndef PQB_HOST_IMAGE_PATCH_SEGMENTS_H
#define PQB_HOST_IMAGE_PATCH_SEGMENTS_H

#include "host/image/patch/matching.h"

enum {
    /* A power cut costs at most one segment again, so none is larger than this. */
    SEGMENT_MAX_SIZE = 24 << 10
};

/* `copies` is what near_copies_find gave. */
bool segments_write(span base, span target, span copies, buffer *patch);

#endif
