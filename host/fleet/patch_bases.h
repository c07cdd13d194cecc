/* Which releases a release gets patches from. An observer of a download can tell its patch from the
 * others, and so learns what the device ran. So a base is one that many devices share (P3). */
#ifndef PQB_HOST_FLEET_PATCH_BASES_H
#define PQB_HOST_FLEET_PATCH_BASES_H

#include "host/fleet/fleet.h"

enum {
    PATCH_BASE_SHARE = 10, /* one device in so many */
    PATCH_MAX_BASES = PATCH_BASE_SHARE + 1,
};

typedef struct {
    const fleet_release *items[PATCH_MAX_BASES];
    size_t count;
} patch_bases;

/* Finds the release before `target` in its class, and each that a tenth of its class runs. They
 * point into `self`. The target need not be stored yet. */
bool patch_bases_choose(fleet *self, const fleet_release *target, patch_bases *bases);

#endif
