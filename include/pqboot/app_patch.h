/* Staging an update from what `pqboot patch` wrote, for a product with a transport of its own.
 * These calls take the place of pqb_app_stage_begin, pqb_app_stage_write and
 * pqb_app_request_install. They share 8 KiB of static RAM with pqb_ota_download, so use one or the
 * other at a time. */
#ifndef PQBOOT_APP_PATCH_H
#define PQBOOT_APP_PATCH_H

#include <stdint.h>

#include "pqboot/language.h"
#include "pqboot/reason.h"

PQB_BEGIN_DECLS

/* Starts or resumes a patch. `position` is that of the first byte to come: 0, or what
 * pqb_app_patch_checkpoint gave for the same patch, if the secondary slot has not been used since.
 */
pqb_err pqb_app_patch_begin(uint32_t position);

/* Takes any number of the patch's next bytes, and stages what they make, which may be most of the
 * image. PQB_ERR_PATCH_BASE and PQB_ERR_IMAGE_SIZE come before the flash changes. After any
 * failure, begin again, or stage the whole image. */
pqb_err pqb_app_patch_write(const void *data, uint32_t size);

/* A position from which the patch could be resumed after a reset. */
uint32_t pqb_app_patch_checkpoint(void);

/* Requests the install, or gives PQB_ERR_PATCH_DAMAGED if some of the patch is missing. */
pqb_err pqb_app_patch_end(void);

PQB_END_DECLS

#endif
