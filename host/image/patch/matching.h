/* Finds which parts of a target are near copies of parts of a base, in the manner of Colin
 * Percival's "Naive differences of executable code". */
#ifndef PQB_HOST_IMAGE_PATCH_MATCHING_H
#define PQB_HOST_IMAGE_PATCH_MATCHING_H

#include "host/image/container.h"

/* At least half of the target's bytes from `start` to `end` equal the base's, `shift` further on.
 */
typedef struct {
    int32_t start;
    int32_t end;
    int32_t shift;
} near_copy;

/* Appends each near_copy, in the target's order. None overlap, and some may be empty. Neither file
 * is larger than CONTAINER_MAX_FILE. */
void near_copies_find(span base, span target, buffer *copies);

#endif
