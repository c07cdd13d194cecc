#include "lib/recovery/recovery_upload.h"

#include "lib/crypto/bytes.h"
#include "lib/update/update.h"
#include "pqboot/try.h"

/* A state without a bundle stands for a lost journal, which must stay lost until an admission. */
static pqb_err keep_state(pqb_store *store) {
    return pqb_store_state(store)->bundle.present ? pqb_store_commit(store) : PQB_OK;
}

bool pqb_upload_allowed(const pqb_updater *updater) {
    /* The journal is not opened on a board with a bad layout or a blank secret. */
    return pqb_store_is_open(updater->store) &&
           pqb_store_state(updater->store)->phase == PQB_PHASE_IDLE;
}

static pqb_err free_slot(pqb_upload *upload) {
    const pqb_device *device = upload->updater->device;
    upload->size = upload->received = 0;
    upload->outcome = PQB_NO_FAILURE;
    upload->awaits_admission = false;
    /* A journal that cannot be read is not a lost one, and may count on the secondary slot. */
    PQB_TRY(pqb_store_refusal(upload->updater->store));
    /* If the boot's last commit failed, the journal may still count on the secondary slot. */
    PQB_TRY(keep_state(upload->updater->store));
    return pqb_marks_erase(&device->storage, device->layout->secondary);
}

pqb_err pqb_upload_erase(pqb_upload *upload) {
    PQB_TRY(free_slot(upload));
    const pqb_device *device = upload->updater->device;
    const pqb_layout *layout = device->layout;
    return pqb_storage_erase(&device->storage, layout->secondary.offset, 2 * layout->sector_size);
}

static void fail(pqb_upload *upload, pqb_err reason) {
    upload->outcome = reason;
    pqb_store_note_failure(upload->updater->store, reason);
    /* The client is told the reason, even if it cannot be stored. */
    (void)keep_state(upload->updater->store);
}

void pqb_upload_begin(pqb_upload *upload, uint32_t size) {
    const pqb_device *device = upload->updater->device;
    const pqb_region slot = device->layout->secondary;
    const pqb_err result = size <= slot.size ? free_slot(upload) : PQB_ERR_IMAGE_SIZE;
    if (result != PQB_OK) {
        fail(upload, result);
        return;
    }
    upload->size = size;
    pqb_writer_init(upload->writer, &device->storage, slot.offset,
                    pqb_min(size, pqb_layout_capacity(device->layout)));
}

/* What an earlier update left in the slot must not complete a truncated file. */
__attribute__((noinline)) static pqb_err check_whole(const pqb_upload *upload) {
    const pqb_device *device = upload->updater->device;
    pqb_source file = pqb_slot_at(device, device->layout->secondary.offset);
    pqb_image image;
    file.size = pqb_min(file.size, upload->size);
    PQB_TRY(pqb_image_peek(&file, &image));
    return pqb_image_is_bundle(&image) || pqb_image_size(&image) <= file.size ? PQB_OK
                                                                              : PQB_ERR_IMAGE_SIZE;
}

static pqb_err store(pqb_upload *upload, const uint8_t *data, uint32_t size) {
    const pqb_device *device = upload->updater->device;
    if (size > upload->size - upload->received) {
        return PQB_ERR_IMAGE_SIZE;
    }
    /* Padding that reaches the trailer is dropped, and its marks with it. */
    const uint32_t capacity = pqb_layout_capacity(device->layout);
    if (upload->received < capacity) {
        PQB_TRY(pqb_writer_add(upload->writer, data, pqb_min(size, capacity - upload->received)));
    }
    upload->received += size;
    if (upload->received < upload->size) {
        return PQB_OK;
    }
    PQB_TRY(pqb_writer_flush(upload->writer));
    PQB_TRY(check_whole(upload));
    /* If the power goes before the admission, the next boot finds an ordinary request. */
    PQB_TRY(pqb_mark_set(&device->storage, device->layout->secondary, PQB_MARK_MAGIC));
    upload->awaits_admission = true;
    upload->outcome = PQB_OK;
    return PQB_OK;
}

void pqb_upload_add(pqb_upload *upload, const uint8_t *data, uint32_t size) {
    if (upload->size != 0 && upload->outcome == PQB_NO_FAILURE) {
        const pqb_err result = store(upload, data, size);
        if (result != PQB_OK) {
            fail(upload, result);
        }
    }
}

void pqb_upload_admit(pqb_upload *upload) {
    const pqb_device *device = upload->updater->device;
    if (upload->awaits_admission) {
        upload->awaits_admission = false;
        const pqb_err result = pqb_update_accept(upload->updater, device->layout->secondary.offset);
        if (result != PQB_OK) {
            (void)pqb_marks_erase(&device->storage, device->layout->secondary);
            fail(upload, result);
        }
    }
}
