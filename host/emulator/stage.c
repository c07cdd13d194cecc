#include <string.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/base/file.h"
#include "host/emulator/device.h"
#include "host/image/verify.h"
#include "host/provision/folder.h"
#include "host/provision/known.h"
#include "lib/format/bundle.h"
#include "lib/format/image.h"
#include "lib/store/journal.h"

static pqb_err read_state(const device_folder *folder, pqb_state *state) {
    pqb_meter meter = {0};
    const pqb_storage storage = {&folder->port.flash, &meter};
    pqb_journal journal;
    const pqb_err result = pqb_journal_open(&journal, &storage, folder->port.secret);
    *state = journal.state;
    return result;
}

bool device_is_mid_update(const char *path, bool *mid_update) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_open(&folder, path)) {
        return false;
    }
    pqb_meter meter = {0};
    const pqb_storage storage = {&folder.port.flash, &meter};
    pqb_state state;
    *mid_update = false;
    const pqb_err result = read_state(&folder, &state);
    if (result == PQB_ERR_JOURNAL_VERSION) {
        return FAIL(ERROR_INPUT, "%s: its journal is of a newer version; use a newer pqboot", path);
    }
    if (result == PQB_OK) {
        const uint8_t phase = state.phase;
        const pqb_region primary = folder.port.flash.layout->primary;
        *mid_update = phase == PQB_PHASE_TRIAL
                          ? !pqb_mark_is_set(&storage, primary, PQB_MARK_IMAGE_OK)
                          : phase != PQB_PHASE_IDLE;
    }
    return true;
}

bool device_stage(const char *path, const buffer *image) {
    AUTO_DEVICE folder = {0};
    AUTO_TEXT copy = text_format("%s/" DEVICE_STAGED, path);
    if (!device_folder_open(&folder, path) || !file_write(copy, image->data, image->size, 0666)) {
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
           FAIL(ERROR_INTERNAL, "%s: cannot write the secondary slot", path);
}

static bool has_bundle(const device_folder *folder, const pqb_state *state, span bytes) {
    const pqb_source source = pqb_source_memory(bytes.data, (uint32_t)bytes.size);
    pqb_bundle bundle;
    uint8_t digest[sizeof state->bundle.digest];
    uint32_t rank = 0;
    return pqb_bundle_open(&bundle, &source) == PQB_OK &&
           pqb_bundle_verify(&bundle, folder->port.roots, digest, &rank) == PQB_OK &&
           memcmp(digest, state->bundle.digest, sizeof digest) == 0;
}

/* Whether the journal names both the file's image and its bundle, where it has them. */
static bool is_admitted(const device_folder *folder, span file) {
    const pqb_source source = pqb_source_memory(file.data, (uint32_t)file.size);
    pqb_state state;
    pqb_image image;
    pqb_image_tail tail;
    if (read_state(folder, &state) != PQB_OK || pqb_image_peek(&source, &image) != PQB_OK) {
        return false;
    }
    if (image.bundle_size != 0 && !has_bundle(folder, &state, image_bundle(file, &image))) {
        return false;
    }
    return pqb_image_is_bundle(&image) ||
           (pqb_image_read_tail(&source, image.tail_offset, &tail) == PQB_OK &&
            memcmp(tail.sha256, state.image.sha256, sizeof tail.sha256) == 0);
}

bool device_folder_settle_staged(const device_folder *folder, const pqb_status *status) {
    AUTO_TEXT copy = text_format("%s/" DEVICE_STAGED, folder->path);
    AUTO_BUFFER file = {0};
    if (!file_exists(copy)) {
        return true;
    }
    if (!file_read(copy, folder->board.flash_size, &file)) {
        return false;
    }
    const bool admitted = is_admitted(folder, span_of(&file));
    if (admitted && !known_record(folder->path, folder->port.roots, (span){0}, span_of(&file))) {
        return false;
    }
    if (admitted || status->update == PQB_UPDATE_DROPPED) {
        unlink(copy);
    }
    return true;
}
