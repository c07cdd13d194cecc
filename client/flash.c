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

static bool inside(pqb_region region, uint32_t offset, uint32_t size) {
    return offset >= region.offset && size <= region.size &&
           offset - region.offset <= region.size - size;
}

static bool in_secondary(uint32_t offset, uint32_t size) {
    return size != 0 && inside(pqb_app_flash_layout()->secondary, offset, size);
}

static bool in_trailer(uint32_t offset, uint32_t size) {
    const pqb_layout *layout = pqb_app_flash_layout();
    const pqb_region trailer = {layout->primary.offset + pqb_layout_capacity(layout),
                                layout->trailer_size};
    return inside(trailer, offset, size);
}

static bool may_change(uint32_t offset, uint32_t size, uint32_t unit) {
    const pqb_layout *layout = pqb_app_flash_layout();
    return (offset | size) % unit == 0 &&
           (inside(layout->secondary, offset, size) || in_trailer(offset, size) ||
            inside(layout->data, offset, size));
}

/* How much of a range can be moved at once, without crossing the end of a sector. */
static uint32_t piece_at(uint32_t offset, uint32_t size) {
    return pqb_min(size, PQB_MAX_WRITE_UNIT - offset % PQB_MAX_WRITE_UNIT);
}

/* Programs `copy`, but for the units that stay erased, which a later write may want. */
static pqb_err program(uint32_t at, uint32_t size) {
    const pqb_flash *flash = pqb_app_storage()->flash;
    const uint32_t unit = flash->layout->write_unit;
    for (uint32_t start = 0, end = 0; start < size; start = end += unit) {
        while (end < size && !pqb_all(copy + end, flash->layout->erased, unit)) {
            end += unit;
        }
        if (end > start && !flash->write(flash->context, at + start, copy + start, end - start)) {
            return PQB_ERR_FLASH_WRITE;
        }
    }
    return PQB_OK;
}

static pqb_err write_piece(uint32_t at, const uint8_t *data, uint32_t size) {
    PQB_TRY(pqb_storage_read(pqb_app_storage(), at, copy, size));
    if (!pqb_all(copy, pqb_app_flash_layout()->erased, size)) {
        return PQB_ERR_FLASH_WRITE;
    }
    pqb_copy(copy, data, size);
    PQB_TRY(program(at, size));
    PQB_TRY(pqb_storage_read(pqb_app_storage(), at, copy, size));
    return pqb_equal(copy, data, size) == PQB_VALID ? PQB_OK : PQB_ERR_FLASH_WRITE;
}

/* Not by pqb_mark_set, which would erase the other marks if this one began their sector. */
static pqb_err owe_erase(void) {
    const pqb_layout *layout = pqb_app_flash_layout();
    const pqb_mark_image mark = pqb_trailer_mark(PQB_MARK_ERASE_OWED, layout->write_unit);
    if (pqb_erase_is_owed()) {
        return PQB_OK;
    }
    pqb_fill(copy, layout->erased, layout->write_unit);
    copy[0] = mark.bytes[0];
    PQB_TRY(
        program(layout->primary.offset + layout->primary.size - mark.from_end, layout->write_unit));
    return pqb_erase_is_owed() ? PQB_OK : PQB_ERR_FLASH_WRITE;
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
    if (!inside(layout->primary, offset, size) && !inside(layout->secondary, offset, size) &&
        !inside(layout->data, offset, size)) {
        return PQB_ERR_APP_USAGE;
    }
    if (in_secondary(offset, size) && pqb_erase_is_owed()) {
        pqb_fill(out, layout->erased, size);
        return PQB_OK;
    }
    for (uint32_t done = 0, piece = 0; done < size; done += piece) {
        piece = piece_at(offset + done, size - done);
        PQB_TRY(pqb_storage_read(pqb_app_storage(), offset + done, (uint8_t *)out + done, piece));
    }
    return PQB_OK;
}

pqb_err pqb_app_flash_write(uint32_t offset, const void *data, uint32_t size) {
    if (!may_change(offset, size, pqb_app_flash_layout()->write_unit)) {
        return PQB_ERR_APP_USAGE;
    }
    if (in_secondary(offset, size)) {
        if (pqb_erase_is_owed() && pqb_all(data, pqb_app_flash_layout()->erased, size)) {
            return PQB_OK; /* NuttX follows each erase with such a write */
        }
        if (pqb_app_status()->trial) {
            return PQB_ERR_APP_ON_TRIAL;
        }
        if (pqb_erase_is_owed()) {
            PQB_TRY(erase_as_owed());
        }
    }
    for (uint32_t done = 0, piece = 0; done < size; done += piece) {
        piece = piece_at(offset + done, size - done);
        PQB_TRY(write_piece(offset + done, (const uint8_t *)data + done, piece));
    }
    return in_trailer(offset, size) && pqb_app_flash_awaits_restart() ? pqb_app_confirm() : PQB_OK;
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
