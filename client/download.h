/* What the two ways of downloading a release share: as its blob, and by a patch. */
#ifndef PQB_CLIENT_DOWNLOAD_H
#define PQB_CLIENT_DOWNLOAD_H

#include "pqboot/ota.h"

enum {
    PQB_CHUNK_ATTEMPTS = 3
};

typedef struct {
    pqb_ota *ota;
    const pqb_offer *offer;
    uint32_t began;
    uint32_t awake_ms;
} pqb_download;

/* Fetches part of the blob, index or patch that has this name. */
pqb_err pqb_download_fetch(const pqb_download *self, const uint8_t name[32], uint32_t offset,
                           uint8_t *out, uint32_t size);

bool pqb_download_time_is_up(const pqb_download *self);

/* Begins staging, which withdraws any earlier request to install. */
pqb_err pqb_download_begin_writing(const pqb_download *self, uint32_t start);

/* Stages the release by the smallest of its patches that works. If none does, it gives
 * PQB_ERR_PATCH_BASE. It begins at this entry of the index, and leaves the last that it tried
 * there. It overwrites both buffers of the pqb_ota. */
pqb_err pqb_download_patched(const pqb_download *self, uint32_t *entry);

#endif
