#include "client/patch_stream.h"

#include "pqboot/app.h"
#include "pqboot/app_flash.h"
#include "pqboot/app_patch.h"
#include "pqboot/try.h"

/* Static, so that a pqb_ota on a thread's stack need not hold it. */
static pqb_patcher patcher;

static struct {
    bool is_open;
    bool is_staging;
    uint32_t checkpoint;
} stream;

/* Not every board maps the primary slot, or maps it in order. */
static pqb_err read_running_image(void *context, uint32_t offset, uint8_t *out, uint32_t size) {
    (void)context;
    return pqb_app_flash_read(pqb_app_flash_layout()->primary.offset + offset, out, size);
}

pqb_patcher *pqb_app_patcher(pqb_patch_writer *write_target, void *context, uint32_t position) {
    const uint32_t capacity = pqb_layout_capacity(pqb_app_flash_layout());
    const pqb_patch_io io = {read_running_image, write_target, context, capacity, capacity};
    stream.is_open = false;
    pqb_patcher_begin(&patcher, &io, position);
    return &patcher;
}

static pqb_err stage(void *context, uint32_t offset, const uint8_t *data, uint32_t size) {
    (void)context;
    if (!stream.is_staging) {
        stream.is_staging = true;
        PQB_TRY(pqb_app_stage_begin(offset));
        pqb_app_stage_expect(patcher.header[PQB_SEGMENT_TARGET_SIZE]);
    }
    if (offset == patcher.header[PQB_SEGMENT_START] && offset % pqb_app_sector_size() == 0) {
        stream.checkpoint = patcher.segment_position;
    }
    return pqb_app_stage_write(data, size);
}

pqb_err pqb_app_patch_begin(uint32_t position) {
    (void)pqb_app_patcher(stage, NULL, position);
    stream.is_staging = false;
    stream.checkpoint = position;
    stream.is_open = !pqb_app_status()->trial;
    return stream.is_open ? PQB_OK : PQB_ERR_APP_ON_TRIAL;
}

pqb_err pqb_app_patch_write(const void *data, uint32_t size) {
    if (!stream.is_open || (data == NULL && size != 0)) {
        return PQB_ERR_APP_USAGE;
    }
    const pqb_err result = pqb_patcher_add(&patcher, data, size);
    stream.is_open = result == PQB_OK;
    return result;
}

uint32_t pqb_app_patch_checkpoint(void) {
    return stream.checkpoint;
}

pqb_err pqb_app_patch_end(void) {
    if (!stream.is_open) {
        return PQB_ERR_APP_USAGE;
    }
    stream.is_open = false;
    return pqb_patcher_is_done(&patcher) ? pqb_app_request_install() : PQB_ERR_PATCH_DAMAGED;
}
