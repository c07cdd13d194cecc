#ifndef PQB_CLIENT_PATCH_STREAM_H
#define PQB_CLIENT_PATCH_STREAM_H

#include "lib/format/patch.h"

/* Begins the application's one decoder, whose base is the running image. */
pqb_patcher *pqb_app_patcher(pqb_patch_writer *write_target, void *context, uint32_t position);

#endif
