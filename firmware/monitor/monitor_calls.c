/* What an application may ask of the monitor. Every argument is hostile until it is checked, at the
 * registers' full width. */
#include "arch/riscv/pmp_registers.h"
#include "arch/riscv/stop.h"
#include "firmware/monitor/traps.h"
#include "lib/crypto/bytes.h"
#include "lib/format/layout.h"
#include "pqboot/try.h"

static bool app_may(uint8_t access, uintptr_t address, uintptr_t size) {
    return pqb_memory_allows(&pqb_monitor_map, address, size, access);
}

/* The services have the boot's own status, where the application has a copy. */
static bool is_on_trial(void) {
    return pqb_services_behind(NULL).status->trial;
}

static pqb_err check_writable(uintptr_t offset, uintptr_t size) {
    const pqb_layout *layout = pqb_this_port.flash.layout;
    if (pqb_region_holds(layout->secondary, offset, size) && is_on_trial()) {
        return PQB_ERR_APP_ON_TRIAL;
    }
    return pqb_layout_app_changes(layout, offset, size) ? PQB_OK : PQB_ERR_APP_USAGE;
}

static pqb_err read_flash(uintptr_t offset, uintptr_t address, uintptr_t size) {
    if (!pqb_layout_app_reads(pqb_this_port.flash.layout, offset, size) ||
        size > PQB_MAX_WRITE_UNIT || !app_may(PQB_ACCESS_WRITE, address, size)) {
        return PQB_ERR_APP_USAGE;
    }
    const pqb_service services = pqb_services_behind(NULL);
    PQB_TRY(pqb_storage_read(&services.store->device->storage, (uint32_t)offset,
                             services.work->bytes, (uint32_t)size));
    pqb_copy((void *)address, services.work->bytes, size);
    return PQB_OK;
}

/* Apart from pqb_monitor_serve, so that other calls do not pay for its registers. */
__attribute__((noinline)) static pqb_err write_flash(uintptr_t offset, uintptr_t address,
                                                     uintptr_t size) {
    const pqb_flash *flash = &pqb_this_port.flash;
    const pqb_layout *layout = flash->layout;
    PQB_TRY(check_writable(offset, size));
    if (size == 0 || size > PQB_MAX_WRITE_UNIT || (offset | size) % layout->write_unit != 0 ||
        offset % layout->sector_size + size > layout->sector_size ||
        !app_may(PQB_ACCESS_READ, address, size)) {
        return PQB_ERR_APP_USAGE;
    }
    /* The driver gets aligned RAM, even if the data lies in the flash that it is about to disturb.
     */
    uint8_t *data = pqb_services_behind(NULL).work->bytes;
    pqb_copy(data, (const void *)address, size);
    return flash->write(flash->context, (uint32_t)offset, data, (uint32_t)size)
               ? PQB_OK
               : PQB_ERR_FLASH_WRITE;
}

/* `size` is a sector's, or a block's. */
static pqb_err erase_flash(uintptr_t offset, uintptr_t size) {
    PQB_TRY(check_writable(offset, size));
    return size != 0 && offset % size == 0
               ? pqb_storage_erase(&pqb_services_behind(NULL).store->device->storage,
                                   (uint32_t)offset, (uint32_t)size)
               : PQB_ERR_APP_USAGE;
}

static pqb_call_result answer(uintptr_t request, uintptr_t argument, uintptr_t buffer,
                              uintptr_t size, uintptr_t capacity) {
    if ((request | argument | capacity) >> 16 >> 16 != 0 || size > capacity ||
        !app_may(PQB_ACCESS_READ | PQB_ACCESS_WRITE, buffer, capacity)) {
        return (pqb_call_result){PQB_ERR_APP_USAGE, 0};
    }
    pqb_pmp_registers pmp;
    pqb_pmp_read(&pmp);
    pmp.count = PQB_PMP_ENTRIES;
    const pqb_service services = pqb_services_behind(&pmp);
    pqb_call call = {(uint32_t)request, (uint32_t)argument, (uint8_t *)buffer, (uint32_t)size,
                     (uint32_t)capacity};
    const pqb_err result = pqb_service_answer(&services, &call);
    pqb_monitor_wipe_stack();
    return (pqb_call_result){result, call.size};
}

/* The watchdog runs only on trial. */
static pqb_err on_trial(void (*action)(void)) {
    if (is_on_trial()) {
        action();
    }
    return PQB_OK;
}

static pqb_err act(const uintptr_t a[6]) {
    switch (a[0]) {
    case PQB_CALL_NOTHING:
        return PQB_OK;
    case PQB_CALL_FLASH_READ:
        return read_flash(a[1], a[2], a[3]);
    case PQB_CALL_FLASH_WRITE:
        return write_flash(a[1], a[2], a[3]);
    case PQB_CALL_FLASH_ERASE:
        return erase_flash(a[1], pqb_this_port.flash.layout->sector_size);
    case PQB_CALL_FLASH_ERASE_BLOCK:
        return a[2] == pqb_this_port.flash.block_size ? erase_flash(a[1], a[2]) : PQB_ERR_APP_USAGE;
    case PQB_CALL_WATCHDOG_FEED:
        return on_trial(pqb_this_port.watchdog_feed);
    case PQB_CALL_WATCHDOG_STOP:
        return on_trial(pqb_this_port.watchdog_stop);
    case PQB_CALL_RESET:
        pqb_this_port.reset();
        return PQB_OK;
    case PQB_CALL_SLEEP:
        pqb_this_port.sleep();
        return PQB_OK;
    case PQB_CALL_POWER_OFF:
        pqb_stop_power_off();
    case PQB_CALL_FAULT:
        pqb_stop_fault();
    default:
        return PQB_ERR_APP_USAGE;
    }
}

pqb_call_result pqb_monitor_serve(const uintptr_t a[6]) {
    return a[0] == PQB_CALL_SERVICE ? answer(a[1], a[2], a[3], a[4], a[5])
                                    : (pqb_call_result){act(a), 0};
}
