#include "host/provision/known.h"

#include <string.h>

#include "host/base/file.h"
#include "host/base/json.h"
#include "host/base/names.h"
#include "host/image/claims.h"
#include "host/image/verify.h"
#include "host/provision/json_file.h"

enum {
    FORMAT_VERSION = 1,
    DIGEST_SIZE = 32,
};

/* A bundle's key names a file, so it must be nothing else. */
static bool is_by_digest(json_t *object) {
    uint8_t digest[DIGEST_SIZE];
    void *at = json_object_iter(object);
    while (at != NULL && hex_parse(json_object_iter_key(at), digest, sizeof digest)) {
        at = json_object_iter_next(object, at);
    }
    return json_is_object(object) && at == NULL;
}

static json_t *load(const char *path) {
    AUTO_JSON known = json_file_read(path, FORMAT_VERSION);
    if (known != NULL && !(is_by_digest(json_object_get(known, "images")) &&
                           is_by_digest(json_object_get(known, "bundles")))) {
        FAIL(ERROR_INPUT, "%s: its 'images' and 'bundles' must be objects whose keys are digests",
             path);
        return NULL;
    }
    return json_incref(known);
}

static bool record_bundle(const char *folder, const pqb_root_key roots[PQB_ROOT_COUNT], span bytes,
                          json_t *bundles) {
    const pqb_source source = pqb_source_memory(bytes.data, (uint32_t)bytes.size);
    pqb_bundle bundle;
    uint8_t digest[DIGEST_SIZE];
    uint32_t rank = 0;
    if (bytes.size == 0 || pqb_bundle_open(&bundle, &source) != PQB_OK ||
        pqb_bundle_verify(&bundle, roots, digest, &rank) != PQB_OK) {
        return true;
    }
    AUTO_TEXT name = text_hex(digest, sizeof digest);
    AUTO_TEXT copies = text_format("%s/" KNOWN_BUNDLES, folder);
    AUTO_TEXT path = text_format("%s/%s", copies, name);
    json_object_set_new(bundles, name, json_pack("{sI}", "epoch", (json_int_t)bundle.head.epoch));
    return folder_make(copies) && file_write(path, bytes.data, bundle.bytes.size, 0666);
}

static void record_if_admitted(span file, span bundle_bytes, json_t *images) {
    const pqb_source source = pqb_source_memory(file.data, (uint32_t)file.size);
    pqb_bundle bundle;
    pqb_image image;
    pqb_image_tail tail;
    uint8_t content[DIGEST_SIZE];
    if (bundle_open("", bundle_bytes, &bundle) != PQB_OK ||
        image_verify_by_bundle("", file, &bundle, &image) != PQB_OK ||
        pqb_image_read_tail(&source, image.tail_offset, &tail) != PQB_OK ||
        !image_content_digest(file, &image, content)) {
        error_clear();
        return;
    }
    AUTO_TEXT name = text_hex(tail.sha256, sizeof tail.sha256);
    json_object_set_new(images, name,
                        json_pack("{ss sI so}", "version", version_name(image.version).text,
                                  "counter", (json_int_t)image.counter, "content",
                                  json_hex(content, sizeof content)));
}

static bool record_image(const char *folder, span file, json_t *known) {
    json_t *bundles = json_object_get(known, "bundles");
    for (void *at = json_object_iter(bundles); at != NULL;
         at = json_object_iter_next(bundles, at)) {
        AUTO_TEXT path = text_format("%s/" KNOWN_BUNDLES "/%s", folder, json_object_iter_key(at));
        AUTO_BUFFER bundle = {0};
        if (!file_read(path, CONTAINER_MAX_AREA, &bundle)) {
            return false;
        }
        record_if_admitted(file, span_of(&bundle), json_object_get(known, "images"));
    }
    return true;
}

static span carried_bundle(span file) {
    const pqb_source source = pqb_source_memory(file.data, (uint32_t)file.size);
    pqb_image image;
    return pqb_image_peek(&source, &image) == PQB_OK ? image_bundle(file, &image) : (span){0};
}

bool known_record(const char *folder, const pqb_root_key roots[PQB_ROOT_COUNT], span bundle,
                  span file) {
    AUTO_TEXT path = text_format("%s/" KNOWN_FILE, folder);
    AUTO_JSON known = file_exists(path) ? load(path)
                                        : json_pack("{si s{} s{}}", "format_version",
                                                    FORMAT_VERSION, "images", "bundles");
    json_t *bundles = json_object_get(known, "bundles");
    return known != NULL && record_bundle(folder, roots, bundle, bundles) &&
           record_bundle(folder, roots, carried_bundle(file), bundles) &&
           record_image(folder, file, known) && json_file_write(path, known);
}

static json_t *find(const json_t *known, const char *kind, const uint8_t digest[DIGEST_SIZE]) {
    AUTO_TEXT name = text_hex(digest, DIGEST_SIZE);
    return json_object_get(json_object_get(known, kind), name);
}

bool known_look_up(const char *folder, const pqb_claims *claims, known_software *found) {
    AUTO_TEXT path = text_format("%s/" KNOWN_FILE, folder);
    AUTO_JSON known = load(path);
    if (known == NULL) {
        return false;
    }
    json_t *entry = find(known, "images", claims->image);
    const char *version = NULL;
    json_int_t counter = 0;
    known_image *image = &found->image;
    *found = (known_software){.has_bundle = find(known, "bundles", claims->bundle) != NULL};
    if (entry == NULL) {
        return true;
    }
    if (json_unpack(entry, "{ss sI}", "version", &version, "counter", &counter) != 0 ||
        counter < 0 || counter > UINT32_MAX || !version_parse(version, &image->version)) {
        error_clear();
        return FAIL(ERROR_INPUT, "%s: an image's version or counter is not valid", path);
    }
    memcpy(image->digest, claims->image, sizeof image->digest);
    image->counter = (uint32_t)counter;
    found->has_image = true;
    return true;
}
