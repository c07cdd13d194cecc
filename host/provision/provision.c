#include "host/provision/provision.h"

#include <string.h>

#include "host/base/draft_folder.h"
#include "host/base/error.h"
#include "host/image/input/firmware.h"
#include "host/provision/esp.h"
#include "host/provision/folder.h"
#include "host/provision/identity.h"
#include "host/provision/known.h"
#include "host/provision/plain.h"
#include "lib/crypto/bytes.h"
#include "lib/format/bundle.h"
#include "lib/format/image.h"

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
           FAIL(ERROR_INPUT, "%s: its %zu bytes do not fit in a slot of %s, which holds %u", path,
                image->size, target->name, capacity);
}

/* What a verifier needs, which it must not take from the flash that it judges. */
static bool record(const char *path, const uint8_t *secret, const device_contents *contents) {
    device_identity identity = {.board = *contents->board,
                                .handoff = contents->handoff,
                                .development = contents->development};
    const span bundle = {contents->bundle.mapped, contents->bundle.size};
    const span image = {contents->image.mapped, contents->image.size};
    memcpy(identity.product_class, bundle.data + offsetof(pqb_bundle_head, product_class),
           sizeof identity.product_class);
    return identity_derive(&identity, secret) && identity_write(path, &identity) &&
           known_record(path, contents->roots, bundle, image);
}

static bool write_emulated_files(const char *path, const char *name,
                                 const device_contents *contents, uint8_t secret[PQB_SECRET_SIZE]) {
    const board *target = contents->board;
    AUTO_DEVICE folder = {0};
    AUTO_BUFFER code = {0};
    if (!contents_read_bootloader(contents, target->boot_size, &code) ||
        !device_folder_create(&folder, path, target) ||
        !contents_make_fuses(contents, name, (pqb_identity *)folder.fuses) ||
        !contents_write_flash(contents, name, folder.port.secret, folder.flash)) {
        return false;
    }
    memcpy(secret, folder.port.secret, PQB_SECRET_SIZE);
    if (board_boots_from_flash(target)) {
        memcpy(folder.flash + (target->boot_address - target->flash_address), code.data, code.size);
        return device_folder_sync(&folder);
    }
    return device_file_create(path, DEVICE_ROM, &code, 0666) && device_folder_sync(&folder);
}

static bool fill(const char *path, const char *name, const device_contents *contents) {
    static bool (*const write_files[])(const char *, const char *, const device_contents *,
                                       uint8_t[PQB_SECRET_SIZE]) = {
        [BOARD_PLAIN] = plain_write_files,
        [BOARD_QEMU] = write_emulated_files,
        [BOARD_ESPRESSIF] = esp_write_files,
    };
    uint8_t secret[PQB_SECRET_SIZE];
    const bool filled = device_manifest_write(path, contents->board, contents->handoff) &&
                        write_files[contents->board->kind](path, name, contents, secret) &&
                        record(path, secret, contents);
    pqb_wipe(secret, sizeof secret);
    return filled;
}

bool device_provision(const char *folder, const device_contents *contents) {
    AUTO_DRAFT_FOLDER draft = {0};
    if (board_pmp_entries(contents->board, contents->handoff) == 0) {
        return FAIL(ERROR_INPUT, "%s has too few PMP entries for the %s hand-off",
                    contents->board->name, handoff_name(contents->handoff));
    }
    return draft_folder_begin(&draft, folder) && fill(draft.path, folder, contents) &&
           draft_folder_finish(&draft);
}
