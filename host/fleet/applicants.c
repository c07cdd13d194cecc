#include "host/fleet/applicants.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "host/base/file.h"
#include "host/image/bundle.h"
#include "host/image/claims.h"
#include "host/provision/json_file.h"
#include "host/provision/known.h"

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool folder_has(const char *folder, const char *name) {
    AUTO_TEXT path = text_format("%s/%s", folder, name);
    return file_exists(path);
}

/* A factory's devices mostly share one bundle, so `before`, the last applicant, may have its keys.
 * The folder need not hold a copy. */
static bool read_keys(const char *folder, const applicant *before, applicant *next) {
    if (before != NULL && same_digest(before->factory.bundle, next->factory.bundle) &&
        image_keys_are_known(&before->first.keys.image)) {
        next->first.keys = before->first.keys;
        return true;
    }
    AUTO_TEXT name = text_hex(next->factory.bundle, DIGEST_SIZE);
    AUTO_TEXT path = text_format("%s/" KNOWN_BUNDLES "/%s", folder, name);
    AUTO_BUFFER bytes = {0};
    pqb_bundle bundle;
    uint8_t digest[DIGEST_SIZE];
    return !file_exists(path) ||
           (file_read(path, CONTAINER_MAX_AREA, &bytes) &&
            bundle_open(path, span_of(&bytes), &bundle) == PQB_OK &&
            bundle_digest(&bundle, digest) &&
            (same_digest(digest, next->factory.bundle) ||
             FAIL(ERROR_INPUT, "%s: it is not the bundle that its name says", path)) &&
            bundle_keys_name(&bundle, &next->first.keys));
}

/* The record's first image and first bundle are those that were provisioned. Later ones were staged
 * by hand, which the fleet has no reason to trust. */
static bool take_factory(const char *path, json_t *known, applicant *next) {
    software *factory = &next->factory;
    void *image = json_object_iter(json_object_get(known, "images"));
    void *bundle = json_object_iter(json_object_get(known, "bundles"));
    const char *version_text = "0";
    const char *content = NULL;
    json_int_t counter = 0;
    json_int_t epoch = 0;
    pqb_version version;
    if (bundle == NULL || !hex_parse(json_object_iter_key(bundle), factory->bundle, DIGEST_SIZE) ||
        json_unpack(json_object_iter_value(bundle), "{sI}", "epoch", &epoch) != 0 || epoch < 0 ||
        epoch > PQB_MAX_EPOCH ||
        (image != NULL &&
         (!hex_parse(json_object_iter_key(image), factory->image, DIGEST_SIZE) ||
          json_unpack(json_object_iter_value(image), "{ss sI s?s}", "version", &version_text,
                      "counter", &counter, "content", &content) != 0)) ||
        (content != NULL && !hex_parse(content, next->first.content, DIGEST_SIZE))) {
        return FAIL(ERROR_INPUT, "%s: its first image or bundle is missing or not valid", path);
    }
    if (!version_parse(version_text, &version) || counter < 0 || counter > UINT32_MAX) {
        error_clear();
        return FAIL(ERROR_INPUT, "%s: its first image's version or counter is not valid", path);
    }
    factory->version = version_pack(version);
    factory->counter = counter;
    factory->rank = epoch;
    memcpy(next->first.image, factory->image, DIGEST_SIZE);
    return true;
}

static bool read_factory(const char *folder, applicant *next) {
    AUTO_TEXT path = text_format("%s/" KNOWN_FILE, folder);
    if (!file_exists(path)) {
        return true;
    }
    AUTO_JSON known = json_file_read(path, 1);
    return take_factory(path, known, next);
}

static bool read_one(const char *path, applicant_list *applicants) {
    applicant next = {0};
    const char *name = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    AUTO_TEXT parent = text_format("%.*s.", (int)(name - path), path);
    const char *folder = is_folder(path) ? path : strcmp(name, IDENTITY_FILE) == 0 ? parent : NULL;
    const applicant *last = applicants->count != 0 ? &applicants->last : NULL;
    if (!identity_read_like(path, last != NULL ? &last->identity.board : NULL, &next.identity) ||
        (folder != NULL && !(read_factory(folder, &next) && read_keys(folder, last, &next)))) {
        return false;
    }
    return applicants_add(applicants, &next);
}

static bool is_json(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension != NULL && strcasecmp(extension, ".json") == 0;
}

static bool read_many(const char *folder, applicant_list *applicants) {
    DIR *entries = opendir(folder);
    if (entries == NULL) {
        return FAIL(error_class_of_errno(errno), "%s: %s", folder, strerror(errno));
    }
    const size_t before = applicants->count;
    bool read = true;
    const struct dirent *entry;
    while (read && (errno = 0, entry = readdir(entries)) != NULL) {
        AUTO_TEXT path = text_format("%s/%s", folder, entry->d_name);
        if (entry->d_name[0] != '.' && (is_json(entry->d_name) || is_folder(path))) {
            read = read_one(path, applicants);
        }
    }
    read = read &&
           (errno == 0 || FAIL(error_class_of_errno(errno), "%s: %s", folder, strerror(errno)));
    closedir(entries);
    return read && (applicants->count != before ||
                    FAIL(ERROR_INPUT, "%s: it holds no " IDENTITY_FILE ", and no devices", folder));
}

bool applicants_read(const char *path, applicant_list *list) {
    return is_folder(path) && !folder_has(path, IDENTITY_FILE) ? read_many(path, list)
                                                               : read_one(path, list);
}

typedef struct {
    uint8_t digest[DIGEST_SIZE];
    key_names keys;
} named_bundle;

static bool name_bundle(const char *digits, named_bundle *named) {
    const size_t size = strlen(digits) / 2;
    AUTO_BUFFER bytes = {0};
    pqb_bundle bundle;
    if (!hex_parse(digits, buffer_extend(&bytes, 0, size), size)) {
        return FAIL(ERROR_INPUT, "a bundle is not in hexadecimal");
    }
    return bundle_open("a bundle", span_of(&bytes), &bundle) == PQB_OK &&
           bundle_digest(&bundle, named->digest) && bundle_keys_name(&bundle, &named->keys);
}

static bool take_one(size_t index, json_t *device, const buffer *bundles, applicant_list *list) {
    AUTO_TEXT name = text_format("devices[%zu]", index);
    json_t *identity = NULL;
    json_t *known = NULL;
    applicant next = {0};
    if (json_unpack(device, "{so s?o !}", "identity", &identity, "known", &known) != 0) {
        return FAIL(ERROR_INPUT, "%s must have 'identity', perhaps 'known', and nothing else",
                    name);
    }
    if (!identity_from_json(name, identity, list->count != 0 ? &list->last.identity.board : NULL,
                            &next.identity) ||
        (known != NULL && !(json_file_check(name, known, 1) && take_factory(name, known, &next)))) {
        return false;
    }
    const named_bundle *named = (const named_bundle *)bundles->data;
    for (size_t i = 0; i < bundles->size / sizeof *named; i++) {
        if (same_digest(named[i].digest, next.factory.bundle)) {
            next.first.keys = named[i].keys;
        }
    }
    return applicants_add(list, &next);
}

bool applicants_from_json(const json_t *devices, const json_t *bundles, applicant_list *list) {
    AUTO_BUFFER named = {0};
    bool done = json_array_size(devices) != 0 || FAIL(ERROR_INPUT, "there are no devices");
    for (size_t i = 0; done && i < json_array_size(bundles); i++) {
        done = name_bundle(json_string_value(json_array_get(bundles, i)),
                           (named_bundle *)buffer_extend(&named, 0, sizeof(named_bundle)));
    }
    for (size_t i = 0; done && i < json_array_size(devices); i++) {
        done = take_one(i, json_array_get(devices, i), &named, list);
    }
    return done;
}
