/* The PMP keeps the secondary slot read-only until the boot after a trial, but update code for
 * MCUboot erases it as soon as it has confirmed, and counts on that in any later boot. So such an
 * erase is only noted, by a mark in the primary slot's trailer, and is done before the slot next
 * changes. Every install and revert erases that mark with the others. */
#include "client/flash.h"

#include <stddef.h>

#include "lib/crypto/bytes.h"
#include "pqboot/app.h"
#include "pqboot/app_board.h"
#include "pqboot/app_flash.h"
#include "pqboot/try.h"

/* Drivers take aligned RAM. */
static _Alignas(4) uint8_t copy[PQB_MAX_WRITE_UNIT];

const pqb_layout *pqb_app_flash_layout(void) {
    return pqb_board.flash.layout;
}

static bool in_secondary(uint32_t offset, uint32_t size) {
    return size != 0 && pqb_region_holds(pqb_app_flash_layout()->secondary, offset, size);
}

static bool may_change(uint32_t offset, uint32_t size, uint32_t unit) {
    return (offset | size) % unit == 0 &&
           pqb_layout_app_changes(pqb_app_flash_layout(), offset, size);
}

static pqb_err write_piece(uint32_t at, const uint8_t *data, uint32_t size) {
    PQB_TRY(pqb_storage_read(pqb_app_storage(), at, copy, size));
    if (!pqb_all(copy, pqb_app_flash_layout()->erased, size)) {
        return PQB_ERR_FLASH_WRITE;
    }
    pqb_copy(copy, data, size);
    return pqb_storage_program(pqb_app_storage(), at, copy, size);
}

static pqb_err owe_erase(void) {
    return pqb_erase_is_owed() ? PQB_OK
                               : pqb_mark_set(pqb_app_storage(), pqb_app_flash_layout()->primary,
                                              PQB_MARK_ERASE_OWED);
}

/* The mark goes last, so that a power cut leaves the erase owed. */
static pqb_err erase_as_owed(void) {
    const pqb_layout *layout = pqb_app_flash_layout();
    PQB_TRY(pqb_storage_erase(pqb_app_storage(), layout->secondary.offset, layout->secondary.size));
    return pqb_marks_erase(pqb_app_storage(), layout->primary);
}

bool pqb_app_flash_awaits_restart(void) {
    return pqb_app_status()->trial &&
           pqb_mark_is_set(pqb_app_storage(), pqb_app_flash_layout()->primary, PQB_MARK_IMAGE_OK);
}

pqb_err pqb_app_flash_read(uint32_t offset, void *out, uint32_t size) {
    const pqb_layout *layout = pqb_app_flash_layout();
    if (!pqb_layout_app_reads(layout, offset, size)) {
        return PQB_ERR_APP_USAGE;
    }
    if (in_secondary(offset, size) && pqb_erase_is_owed()) {
        pqb_fill(out, layout->erased, size);
        return PQB_OK;
    }
    for (uint32_t done = 0, piece = 0; done < size; done += piece) {
        piece = pqb_storage_piece(offset + done, size - done);
        PQB_TRY(pqb_storage_read(pqb_app_storage(), offset + done, (uint8_t *)out + done, piece));
    }
    return PQB_OK;
}

pqb_err pqb_app_flash_write(uint32_t offset, const void *data, uint32_t size) {
    const pqb_layout *layout = pqb_app_flash_layout();
    if (!may_change(offset, size, layout->write_unit)) {
        return PQB_ERR_APP_USAGE;
    }
    if (in_secondary(offset, size)) {
        const bool owed = pqb_erase_is_owed();
        if (owed && pqb_all(data, layout->erased, size)) {
            return PQB_OK; /* NuttX follows each erase with such a write */
        }
        if (pqb_app_status()->trial) {
            return PQB_ERR_APP_ON_TRIAL;
        }
        if (owed) {
            PQB_TRY(erase_as_owed());
        }
    }
    for (uint32_t done = 0, piece = 0; done < size; done += piece) {
        piece = pqb_storage_piece(offset + done, size - done);
        PQB_TRY(write_piece(offset + done, (const uint8_t *)data + done, piece));
    }
    const bool in_trailer = pqb_region_holds(pqb_layout_trailer(layout), offset, size);
    return in_trailer && pqb_app_flash_awaits_restart() ? pqb_app_confirm() : PQB_OK;
}

pqb_err pqb_app_flash_erase(uint32_t offset, uint32_t size) {
    if (!may_change(offset, size, pqb_app_flash_layout()->sector_size)) {
        return PQB_ERR_APP_USAGE;
    }
    if (in_secondary(offset, size)) {
        if (pqb_app_status()->trial) {
            return pqb_app_flash_awaits_restart() ? owe_erase() : PQB_ERR_APP_ON_TRIAL;
        }
        if (pqb_erase_is_owed()) {
            return erase_as_owed();
        }
    }
    return pqb_storage_erase(pqb_app_storage(), offset, size);
}
