#include "pqboot/app.h"

#include <stddef.h>

#include "core/storage.h"
#include "core/try.h"
#include "pqboot/app_board.h"

static pqb_meter meter;
static const pqb_storage storage = {&pqb_board.flash, &meter};
static pqb_writer staging; /* open while its `storage` is set */

const pqb_status *pqb_app_status(void) {
    return &pqb_board.shared->status;
}

pqb_err pqb_app_confirm(void) {
    pqb_status *status = &pqb_board.shared->status;
    const pqb_region primary = pqb_board.flash.layout->primary;
    if (status->trial && !pqb_mark_is_set(&storage, primary, PQB_MARK_IMAGE_OK)) {
        PQB_TRY(pqb_mark_set(&storage, primary, PQB_MARK_IMAGE_OK));
    }
    if (status->watchdog_seconds != 0) {
        pqb_board.watchdog_stop();
        status->watchdog_seconds = 0;
    }
    return PQB_OK;
}

void pqb_app_feed_watchdog(void) {
    if (pqb_app_status()->watchdog_seconds != 0) {
        pqb_board.watchdog_feed();
    }
}

uint32_t pqb_app_sector_size(void) {
    return pqb_board.flash.layout->sector_size;
}

pqb_err pqb_app_stage_begin(uint32_t offset) {
    const pqb_layout *layout = pqb_board.flash.layout;
    const uint32_t capacity = pqb_layout_capacity(layout);
    staging.storage = NULL;
    if (pqb_app_status()->trial) {
        return PQB_ERR_APP_ON_TRIAL;
    }
    if (offset % layout->sector_size != 0 || offset > capacity) {
        return PQB_ERR_APP_USAGE;
    }
    PQB_TRY(pqb_marks_erase(&storage, layout->secondary));
    pqb_writer_init(&staging, &storage, layout->secondary.offset + offset, capacity - offset);
    return PQB_OK;
}

pqb_err pqb_app_stage_write(const void *data, uint32_t size) {
    if (staging.storage == NULL || (data == NULL && size != 0)) {
        return PQB_ERR_APP_USAGE;
    }
    const pqb_err result = size != 0 ? pqb_writer_add(&staging, data, size) : PQB_OK;
    if (result != PQB_OK) {
        staging.storage = NULL;
    }
    return result;
}

pqb_err pqb_app_request_install(void) {
    if (staging.storage == NULL) {
        return PQB_ERR_APP_USAGE;
    }
    const pqb_err flushed = pqb_writer_flush(&staging);
    staging.storage = NULL;
    PQB_TRY(flushed);
    return pqb_mark_set(&storage, pqb_board.flash.layout->secondary, PQB_MARK_MAGIC);
}

void pqb_app_restart(void) {
    pqb_board.reset();
}

void pqb_app_sleep(void) {
    pqb_board.sleep();
}
