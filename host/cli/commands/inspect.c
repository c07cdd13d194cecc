#include "host/cli/commands.h"
#include "host/cli/print/description.h"
#include "host/image/describe.h"
#include "host/image/input/firmware.h"
#include "host/image/keys/pem.h"

/* An encrypted key is not opened: its public file says the rest. */
static json_t *inspect_key(const char *path, const buffer *file) {
    const pem_kind kind = pem_classify(file);
    AUTO_KEY key = kind == PEM_ENCRYPTED ? NULL : pem_decode(path, file, NULL);
    if (key == NULL && kind != PEM_ENCRYPTED) {
        return NULL;
    }
    json_t *description = json_pack("{ss sb sb}", "type", "key", "private", kind != PEM_PUBLIC,
                                    "encrypted", kind == PEM_ENCRYPTED);
    json_object_update_new(description, describe_key(key));
    return description;
}

static json_t *inspect_container(const char *path, span file) {
    container parts;
    if (container_parse(path, file, ERROR_INPUT, &parts) != PQB_OK) {
        return NULL;
    }
    json_t *image = describe_image(path, &parts);
    json_t *bundle = json_object_get(image, "bundle");
    if (parts.payload.size > 0 || !json_is_object(bundle)) {
        return image;
    }
    json_incref(bundle);
    json_object_set(bundle, "hash_matches", json_object_get(image, "hash_matches"));
    json_decref(image);
    return bundle;
}

static bool run(const cli_args *args) {
    const char *path = args->operands[0];
    AUTO_BUFFER file = {0};
    if (!firmware_read_signed(path, &file)) {
        return false;
    }
    const bool is_key = pem_classify(&file) != PEM_NOT_A_KEY;
    if (!is_key && !container_has_magic(span_of(&file))) {
        return FAIL(ERROR_INPUT, "%s: it is not a signed image, a bundle or a PEM key", path);
    }
    json_t *description =
        is_key ? inspect_key(path, &file) : inspect_container(path, span_of(&file));
    if (description == NULL) {
        return false;
    }
    print_description(description);
    return true;
}

const cli_command inspect_command = {
    .name = "inspect",
    .operands = "FILE",
    .summary = "Describe an MCUboot image, a bundle or a key",
    .details =
        "It checks no signature, so nothing that it shows is authentic: see 'pqboot verify'.\n"
        "It never shows a private key.",
    .run = run,
};
