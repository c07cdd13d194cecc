#include <openssl/rand.h>
#include <string.h>

#include "host/base/draft_folder.h"
#include "host/base/error.h"
#include "host/base/names.h"
#include "host/emulator/device.h"
#include "host/provision/esp/esp.h"
#include "host/provision/folder.h"
#include "host/provision/known.h"
#include "lib/crypto/bytes.h"
#include "lib/store/factory.h"

/* What a verifier needs, which it must not take from the flash that it judges. */
static bool record(const char *path, const uint8_t *secret, const device_contents *contents) {
    device_identity identity = {.board = contents->board,
                                .handoff = contents->handoff,
                                .development = contents->development};
    const span bundle = {contents->bundle.mapped, contents->bundle.size};
    const span image = {contents->image.mapped, contents->image.size};
    memcpy(identity.product_class, bundle.data + offsetof(pqb_bundle_head, product_class),
           sizeof identity.product_class);
    return identity_derive(&identity, secret) && identity_write(path, &identity) &&
           known_record(path, contents->roots, bundle, image);
}

static bool fill(const char *path, const char *name, const device_contents *contents) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_create(&folder, path, contents->board, contents->handoff)) {
        return false;
    }
    harness_identity *identity = (harness_identity *)folder.fuses;
    memcpy(identity->roots, contents->roots, sizeof identity->roots);
    if (contents->development) {
        identity->development = HARNESS_DEVELOPMENT;
    }
    if (RAND_priv_bytes(identity->secret, sizeof identity->secret) != 1) {
        return FAIL(ERROR_INPUT, "%s: OpenSSL has no randomness for the device secret", name);
    }
    const pqb_err result = pqb_factory_write(&folder.port, &contents->bundle, &contents->image);
    if (result != PQB_OK) {
        return FAIL(ERROR_REFUSED, "%s: %s", name, reason_explanation(result));
    }
    return record(path, identity->secret, contents) && device_folder_sync(&folder);
}

static bool fill_for_esp(const char *path, const char *name, const device_contents *contents) {
    uint8_t secret[PQB_SECRET_SIZE];
    const bool filled = device_manifest_write(path, contents->board, contents->handoff) &&
                        esp_write_files(path, name, contents, secret) &&
                        record(path, secret, contents);
    pqb_wipe(secret, sizeof secret);
    return filled;
}

bool device_provision(const char *folder, const device_contents *contents) {
    AUTO_DRAFT_FOLDER draft = {0};
    return draft_folder_begin(&draft, folder) &&
           (contents->board->esp != NULL ? fill_for_esp : fill)(draft.path, folder, contents) &&
           draft_folder_finish(&draft);
}
