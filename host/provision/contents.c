#include "host/provision/contents.h"

#include <openssl/rand.h>
#include <string.h>

#include "host/base/error.h"
#include "host/base/file.h"
#include "host/base/names.h"
#include "host/image/layout/layout.h"
#include "lib/store/factory.h"
#include "lib/store/ratchet.h"

static uint8_t *bytes_of(const pqb_flash *flash) {
    return (uint8_t *)flash->mapped;
}

static bool write_flash(void *flash, uint32_t offset, const void *data, uint32_t size) {
    memcpy(bytes_of(flash) + offset, data, size);
    return true;
}

static bool erase_flash(void *flash, uint32_t offset) {
    const pqb_layout *layout = ((const pqb_flash *)flash)->layout;
    memset(bytes_of(flash) + offset, layout->erased, layout->sector_size);
    return true;
}

void memory_flash_open(pqb_flash *flash, uint8_t *bytes, const pqb_layout *layout) {
    *flash =
        (pqb_flash){.write = write_flash, .erase = erase_flash, .context = flash, .layout = layout};
    flash->mapped = bytes;
}

bool device_file_create(const char *folder, const char *name, const buffer *bytes, mode_t mode) {
    AUTO_TEXT path = text_format("%s/%s", folder, name);
    return file_create(path, bytes->data, bytes->size, mode);
}

bool contents_read_bootloader(const device_contents *contents, size_t limit, buffer *code) {
    AUTO_TEXT path = text_format("%s/boot.bin", contents->board_folder);
    return file_read(path, limit, code) && layout_install(contents->board, path, code);
}

static bool begin_ratchet(const pqb_port *port, const char *name) {
    uint8_t value[PQB_RATCHET_VALUE_SIZE];
    pqb_device device = {0};
    pqb_device_init(&device, port, NULL);
    const bool begun =
        RAND_priv_bytes(value, sizeof value) == 1 && pqb_ratchet_begin(&device, value) == PQB_OK;
    pqb_wipe(value, sizeof value);
    return begun || FAIL(ERROR_INTERNAL, "%s: OpenSSL has no randomness for the ratchet", name);
}

bool contents_write_flash(const device_contents *contents, const char *name,
                          const uint8_t secret[PQB_SECRET_SIZE], uint8_t *flash) {
    pqb_port port = {.secret = secret, .roots = contents->roots};
    memory_flash_open(&port.flash, flash, &contents->board->layout);
    const pqb_err result = pqb_factory_write(&port, &contents->bundle, &contents->image);
    if (result != PQB_OK) {
        return FAIL(ERROR_REFUSED, "%s: %s", name, reason_explanation(result));
    }
    return pqb_ratchet_region(port.flash.layout).size == 0 || begin_ratchet(&port, name);
}

bool contents_split_ratchet(const board *target, const char *folder, uint8_t *flash) {
    const pqb_region region = pqb_ratchet_region(&target->layout);
    AUTO_TEXT path = text_format("%s/" DEVICE_RATCHET, folder);
    const bool made =
        region.size == 0 || file_create(path, flash + region.offset, region.size, 0600);
    memset(flash + region.offset, target->layout.erased, region.size);
    return made;
}

bool contents_make_fuses(const device_contents *contents, const char *name, pqb_identity *fuses) {
    memset(fuses, 0xFF, sizeof *fuses);
    memcpy(fuses->roots, contents->roots, sizeof fuses->roots);
    fuses->handoff = contents->handoff;
    if (contents->development) {
        fuses->development = PQB_IDENTITY_DEVELOPMENT;
    }
    return RAND_priv_bytes(fuses->secret, sizeof fuses->secret) == 1 ||
           FAIL(ERROR_INTERNAL, "%s: OpenSSL has no randomness for the device secret", name);
}
