#include "host/provision/provision.h"

#include <stdio.h>
#include <string.h>

#include "host/base/draft_folder.h"
#include "host/base/error.h"
#include "host/base/file.h"
#include "host/image/bundle.h"
#include "host/image/input/firmware.h"
#include "host/image/keys/key.h"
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
    snprintf(identity.serial, sizeof identity.serial, "%s",
             contents->serial != NULL ? contents->serial : "");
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

/* What tells a device's folder from the one that `contents` would make, or NULL. */
static const char *find_difference(const device_identity *identity, const known_software *known,
                                   const device_contents *contents) {
    const board *wanted = contents->board;
    if (strcmp(identity->serial, contents->serial) != 0) {
        return "serial number";
    }
    if (strcmp(identity->board.name, wanted->name) != 0 ||
        !layouts_equal(&identity->board.layout, &wanted->layout)) {
        return "board or layout";
    }
    if (identity->handoff != contents->handoff || identity->development != contents->development) {
        return "--handoff or --development";
    }
    return !known->has_image ? "image" : !known->has_bundle ? "bundle" : NULL;
}

static bool check_made(const char *folder, const device_contents *contents,
                       const pqb_bundle *bundle) {
    const pqb_source *image = &contents->image;
    device_identity identity;
    known_software known;
    pqb_claims software = {0};
    if (!identity_read_like(folder, contents->board, &identity) ||
        !hash_bytes("SHA256", image->mapped, image->size - PQB_IMAGE_TAIL_SIZE, software.image) ||
        !bundle_digest(bundle, software.bundle) || !known_look_up(folder, &software, &known)) {
        return false;
    }
    const char *difference = find_difference(&identity, &known, contents);
    return difference == NULL ||
           FAIL(ERROR_INPUT, "%s: it was made with another %s, and is never overwritten", folder,
                difference);
}

bool device_provision_once(const char *folder, const device_contents *contents,
                           const pqb_bundle *bundle, bool *made) {
    AUTO_TEXT identity = text_format("%s/" IDENTITY_FILE, folder);
    *made = !file_exists(identity);
    return *made ? device_provision(folder, contents) : check_made(folder, contents, bundle);
}
