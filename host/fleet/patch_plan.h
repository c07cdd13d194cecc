/* Bringing a release's patches up to date. Making them takes seconds, so that comes before the
 * transaction which stores them. */
#ifndef PQB_HOST_FLEET_PATCH_PLAN_H
#define PQB_HOST_FLEET_PATCH_PLAN_H

#include "host/fleet/patch_bases.h"

/* It is told before each patch is made. `base` is NULL for the compressed image. */
typedef void patch_progress(const fleet_release *base, size_t number, size_t count);

typedef struct {
    int64_t base;
    uint32_t base_mark;
    buffer bytes; /* empty to keep the stored one */
} planned_patch;

/* Start with {0}, which changes nothing. */
typedef struct {
    buffer file;
    uint8_t image[DIGEST_SIZE];
    planned_patch patches[PATCH_MAX_BASES + 1];
    size_t count;
} patch_plan;

void patch_plan_free(patch_plan *plan);

/* Makes what a release lacks. Its id is 0 if it is new. `file` may be empty if it is not, and is
 * used only if the stored one is damaged. */
bool patch_plan_make(fleet *self, const fleet_release *release, span file, patch_progress *progress,
                     patch_plan *plan);

/* In the transaction that has saved the release. */
bool patch_plan_store(fleet *self, const fleet_release *release, const patch_plan *plan);

#endif
