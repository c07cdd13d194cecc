#include "core/image.h"
#include "core/journal.h"
#include "host/attest/known.h"
#include "host/device/device.h"
#include "host/device/folder.h"
#include "host/firmware/firmware.h"
#include "host/util/error.h"

bool device_is_mid_update(const char *path, bool *mid_update) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_open(&folder, path)) {
        return false;
    }
    pqb_meter meter = {0};
    const pqb_storage storage = {&folder.port.flash, &meter};
    pqb_journal journal;
    *mid_update = false;
    if (pqb_journal_open(&journal, &storage, folder.port.secret) == PQB_OK) {
        const uint8_t phase = journal.record.state.phase;
        const pqb_region primary = folder.port.flash.layout->primary;
        *mid_update = phase == PQB_PHASE_TRIAL
                          ? !pqb_mark_is_set(&storage, primary, PQB_MARK_IMAGE_OK)
                          : phase != PQB_PHASE_IDLE;
    }
    return true;
}

bool device_read_image(const board *target, const char *path, buffer *image) {
    if (!firmware_read_signed(path, image)) {
        return false;
    }
    /* Padding up to a trailer, as `sign --pad` writes it, stays out of the flash. */
    const pqb_source file = pqb_source_memory(image->data, (uint32_t)image->size);
    pqb_image parsed;
    if (image->size <= target->layout.primary.size && pqb_image_peek(&file, &parsed) == PQB_OK &&
        pqb_image_size(&parsed) < image->size) {
        image->size = pqb_image_size(&parsed);
    }
    const uint32_t capacity = pqb_layout_capacity(&target->layout);
    return image->size <= capacity ||
           FAIL(STATUS_USAGE, "%s: its %zu bytes do not fit in a slot of %s, which holds %u", path,
                image->size, target->name, capacity);
}

bool device_stage(const char *path, const buffer *image) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_open(&folder, path) ||
        !known_record(path, folder.port.roots, (span){0}, span_of(image))) {
        return false;
    }
    pqb_meter meter = {0};
    const pqb_storage storage = {&folder.port.flash, &meter};
    const pqb_region slot = folder.port.flash.layout->secondary;
    const pqb_source bytes = pqb_source_memory(image->data, (uint32_t)image->size);
    /* All of the slot is erased, or what an earlier update left would complete a truncated file.
     * The request is withdrawn first and made last, so half an image is never requested. */
    return (pqb_marks_erase(&storage, slot) == PQB_OK &&
            pqb_storage_erase(&storage, slot.offset, slot.size) == PQB_OK &&
            pqb_storage_copy(&storage, slot.offset, &bytes) == PQB_OK &&
            pqb_mark_set(&storage, slot, PQB_MARK_MAGIC) == PQB_OK) ||
           FAIL(STATUS_USAGE, "%s: cannot write the secondary slot", path);
}
