#include "pqboot/app.h"

#include <stddef.h>

#include "client/flash.h"
#include "client/monitor.h"
#include "pqboot/try.h"

static pqb_writer staging; /* open while its `storage` is set */

static bool call(pqb_call_number number, uintptr_t a1, uintptr_t a2, uintptr_t a3) {
    return pqb_board.monitor_call(number, a1, a2, a3, 0, 0).status == PQB_OK;
}

/* Has the monitor do it, or else the board's driver. None of these calls can fail. */
static void control(pqb_call_number number, void (*driver)(void)) {
    if (pqb_under_monitor()) {
        (void)call(number, 0, 0, 0);
    } else {
        driver();
    }
}

/* The library reads and writes at most PQB_MAX_WRITE_UNIT bytes at once, as the monitor asks. */
static bool monitor_read(void *context, uint32_t offset, void *out, uint32_t size) {
    (void)context;
    return call(PQB_CALL_FLASH_READ, offset, (uintptr_t)out, size);
}

static bool monitor_write(void *context, uint32_t offset, const void *data, uint32_t size) {
    (void)context;
    return call(PQB_CALL_FLASH_WRITE, offset, (uintptr_t)data, size);
}

static bool monitor_erase(void *context, uint32_t offset) {
    (void)context;
    return call(PQB_CALL_FLASH_ERASE, offset, 0, 0);
}

/* A monitor that knows no such block refuses, and the sectors are then erased one by one. */
static bool monitor_erase_block(void *context, uint32_t offset) {
    (void)context;
    return call(PQB_CALL_FLASH_ERASE_BLOCK, offset, pqb_board.flash.block_size, 0);
}

const pqb_storage *pqb_app_storage(void) {
    static pqb_meter meter;
    static pqb_flash flash;
    static const pqb_storage result = {&flash, &meter};
    pqb_flash chosen = pqb_board.flash;
    if (pqb_under_monitor()) {
        chosen.read = monitor_read;
        chosen.write = monitor_write;
        chosen.erase = monitor_erase;
        chosen.erase_block = chosen.erase_block != NULL ? monitor_erase_block : NULL;
    }
    /* An RTOS's flash driver may be using it in another thread, so it never holds other values. */
    flash = chosen;
    return &result;
}

const pqb_status *pqb_app_status(void) {
    return &pqb_board.shared->status;
}

pqb_err pqb_app_confirm(void) {
    pqb_status *status = &pqb_board.shared->status;
    const pqb_region primary = pqb_board.flash.layout->primary;
    if (status->trial && !pqb_mark_is_set(pqb_app_storage(), primary, PQB_MARK_IMAGE_OK)) {
        PQB_TRY(pqb_mark_set(pqb_app_storage(), primary, PQB_MARK_IMAGE_OK));
    }
    if (status->watchdog_seconds != 0) {
        control(PQB_CALL_WATCHDOG_STOP, pqb_board.watchdog_stop);
        status->watchdog_seconds = 0;
    }
    return PQB_OK;
}

void pqb_app_feed_watchdog(void) {
    if (pqb_app_status()->watchdog_seconds != 0) {
        control(PQB_CALL_WATCHDOG_FEED, pqb_board.watchdog_feed);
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
    if (pqb_erase_is_owed()) {
        /* Staging erases as it goes, and a later erase of the whole slot would undo it. */
        PQB_TRY(pqb_marks_erase(pqb_app_storage(), layout->primary));
    }
    PQB_TRY(pqb_marks_erase(pqb_app_storage(), layout->secondary));
    pqb_writer_init(&staging, pqb_app_storage(), layout->secondary.offset + offset,
                    capacity - offset);
    staging.ahead = 0;
    return PQB_OK;
}

void pqb_app_stage_expect(uint32_t size) {
    const pqb_layout *layout = pqb_board.flash.layout;
    staging.ahead = layout->secondary.offset + pqb_min(size, pqb_layout_capacity(layout));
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
    return pqb_mark_set(pqb_app_storage(), pqb_board.flash.layout->secondary, PQB_MARK_MAGIC);
}

void pqb_app_restart(void) {
    control(PQB_CALL_RESET, pqb_board.reset);
}

void pqb_app_sleep(void) {
    pqb_app_sleep_for(0);
}

void pqb_app_sleep_for(uint32_t milliseconds) {
    pqb_board.shared->sleep_milliseconds = milliseconds;
    control(PQB_CALL_SLEEP, pqb_board.sleep);
}

void pqb_app_power_off(void) {
    control(PQB_CALL_POWER_OFF, pqb_board.power_off);
}

void pqb_app_fault(void) {
    if (pqb_board.note_fault != NULL) {
        pqb_board.note_fault(__builtin_return_address(0));
    }
    pqb_app_note_fault(PQB_FAULT_CALL, (uintptr_t)__builtin_return_address(0));
    control(PQB_CALL_FAULT, pqb_board.fault);
}

void pqb_app_note_fault(uintptr_t mcause, uintptr_t pc) {
    pqb_note_fault(&pqb_board.shared->fault, mcause, pc);
}

uint32_t pqb_app_fault_count(void) {
    const pqb_status *status = pqb_app_status();
    return PQB_STATUS_HAS(status, faults) ? status->faults.count : 0;
}

void pqb_app_clear_faults(void) {
    pqb_board.shared->fault.cleared = PQB_FAULT_NOTE_MAGIC;
    pqb_board.shared->status.faults = (pqb_faults){0};
}
