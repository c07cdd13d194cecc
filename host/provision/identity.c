#include "host/provision/identity.h"

#include <openssl/core_names.h>
#include <string.h>
#include <sys/stat.h>

#include "host/base/json.h"
#include "host/image/describe.h"
#include "host/image/keys/key.h"
#include "host/image/product_class.h"
#include "host/provision/json_file.h"
#include "host/provision/stored_board.h"
#include "lib/store/derive.h"

/* The id is the start of the key's SHA-256. */
static bool derive_id(const uint8_t key[IDENTITY_KEY_SIZE], uint8_t id[PQB_DEVICE_ID_SIZE]) {
    uint8_t digest[EVP_MAX_MD_SIZE];
    if (!hash_bytes("SHA256", key, IDENTITY_KEY_SIZE, digest)) {
        return false;
    }
    memcpy(id, digest, PQB_DEVICE_ID_SIZE);
    return true;
}

bool identity_derive(device_identity *identity, const uint8_t secret[PQB_SECRET_SIZE]) {
    uint8_t seed[PQB_DERIVED_SIZE];
    pqb_derive(seed, secret, PQB_USE_SIGNING_KEY, "", 0);
    const OSSL_PARAM parameters[] = {
        OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_ML_DSA_SEED, seed, sizeof seed),
        OSSL_PARAM_END};
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, ALGORITHM_MLDSA_44, NULL);
    AUTO_KEY key = NULL;
    size_t size = sizeof identity->public_key;
    const bool made = context != NULL && EVP_PKEY_keygen_init(context) == 1 &&
                      EVP_PKEY_CTX_set_params(context, parameters) == 1 &&
                      EVP_PKEY_generate(context, &key) == 1 &&
                      EVP_PKEY_get_raw_public_key(key, identity->public_key, &size) == 1;
    EVP_PKEY_CTX_free(context);
    OPENSSL_cleanse(seed, sizeof seed);
    return made ? derive_id(identity->public_key, identity->id)
                : openssl_fail("derive the device's key");
}

bool identity_write(const char *folder, const device_identity *identity) {
    AUTO_TEXT path = text_format("%s/" IDENTITY_FILE, folder);
    AUTO_JSON object =
        json_pack("{sn so so sn ss ss so}", "format_version", "id",
                  json_hex(identity->id, sizeof identity->id), "class",
                  describe_class(identity->product_class), "board", "handoff",
                  handoff_name(identity->handoff), "algorithm", ALGORITHM_MLDSA_44, "public_key",
                  json_hex(identity->public_key, sizeof identity->public_key));
    if (identity->development) {
        json_object_set_new(object, "development", json_true());
    }
    if (identity->serial[0] != '\0') {
        json_object_set_new(object, "serial", json_string(identity->serial));
    }
    board_store(object, &identity->board);
    return json_file_write(path, object);
}

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

/* The name of the first field that is missing or wrong, or NULL. */
static const char *read_fields(const json_t *object, device_identity *identity) {
    uint8_t id[PQB_DEVICE_ID_SIZE];
    if (strcmp(text_of(object, "algorithm"), ALGORITHM_MLDSA_44) != 0) {
        return "algorithm";
    }
    if (!hex_parse(text_of(object, "public_key"), identity->public_key, IDENTITY_KEY_SIZE)) {
        return "public_key";
    }
    if (!hex_parse(text_of(object, "id"), identity->id, sizeof id) ||
        !derive_id(identity->public_key, id) || memcmp(id, identity->id, sizeof id) != 0) {
        return "id";
    }
    if (!json_is_null(json_object_get(object, "class")) &&
        !class_parse(text_of(object, "class"), NULL, identity->product_class)) {
        return "class";
    }
    const json_t *development = json_object_get(object, "development");
    if (development != NULL && !json_is_boolean(development)) {
        return "development";
    }
    identity->development = json_is_true(development);
    const char *serial = text_of(object, "serial");
    if (json_object_get(object, "serial") != NULL && !serial_is_valid(serial)) {
        return "serial";
    }
    memcpy(identity->serial, serial, strlen(serial) + 1);
    return handoff_parse(text_of(object, "handoff"), &identity->handoff) ? NULL : "handoff";
}

bool identity_read(const char *path, device_identity *identity) {
    return identity_read_like(path, NULL, identity);
}

bool identity_read_like(const char *path, const board *likely, device_identity *identity) {
    struct stat status;
    const bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    AUTO_TEXT file = text_format("%s%s", path, is_folder ? "/" IDENTITY_FILE : "");
    AUTO_JSON object = json_file_read(file, STORED_BOARD_LATEST);
    return object != NULL && identity_from_json(file, object, likely, identity);
}

bool identity_from_json(const char *file, json_t *object, const board *likely,
                        device_identity *identity) {
    if (!json_file_check(file, object, STORED_BOARD_LATEST)) {
        return false;
    }
    *identity = (device_identity){0};
    const char *wrong = read_fields(object, identity);
    if (wrong == NULL) {
        return board_restore(file, object, likely, &identity->board);
    }
    error_clear();
    return FAIL(ERROR_INPUT, "%s: its '%s' is missing or not valid", file, wrong);
}
