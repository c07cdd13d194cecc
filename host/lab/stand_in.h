/* The firmware that a lab boots. What pqboot spends depends on an image's sizes and not on its
 * content, so a program of our own, padded, stands in for a product's. */
#ifndef PQB_HOST_LAB_STAND_IN_H
#define PQB_HOST_LAB_STAND_IN_H

#include "host/image/board/board.h"
#include "host/image/keys/key_set.h"
#include "lib/format/policy.h"

enum {
    LAB_IMAGE_SIZE = 256 * 1024, /* the usual one */
};

typedef struct {
    uint32_t size;      /* of the payload, without the wake program */
    uint32_t wake_size; /* 0 if there is none */
    bool mldsa65;       /* the hybrid key's parameter set, in place of ML-DSA-44 */
} lab_firmware;

/* Takes these from a signed image for any board, and `policy` from a bundle in it, if it has one.
 */
bool stand_in_for_image(const char *path, lab_firmware *sizes, pqb_policy *policy);

typedef struct {
    lab_firmware firmware;
    const char *program; /* among the board's shipped files; NULL for one that only sleeps */
    uint32_t fix_size; /* if not 0, it is the next version, with so many new bytes in its middle */
} stand_in;

/* Signs into an empty buffer. Refuses sizes that the board cannot boot. */
bool stand_in_sign(const board *target, const key_set *keys, const stand_in *build, buffer *image);

#endif
