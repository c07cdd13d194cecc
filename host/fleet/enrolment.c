#include "host/fleet/enrolment.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "host/base/file.h"
#include "host/fleet/boards.h"
#include "host/image/bundle.h"
#include "host/image/claims.h"
#include "host/image/product_class.h"
#include "host/provision/json_file.h"
#include "host/provision/known.h"
#include "lib/crypto/bytes.h"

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
static bool read_factory(const char *folder, applicant *next) {
    software *factory = &next->factory;
    AUTO_TEXT path = text_format("%s/" KNOWN_FILE, folder);
    if (!file_exists(path)) {
        return true;
    }
    AUTO_JSON known = json_file_read(path, 1);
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

static bool read_one(const char *path, buffer *applicants) {
    applicant next = {0};
    const char *name = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    AUTO_TEXT parent = text_format("%.*s.", (int)(name - path), path);
    const char *folder = is_folder(path) ? path : strcmp(name, IDENTITY_FILE) == 0 ? parent : NULL;
    const applicant *last =
        applicants->size != 0 ? (const applicant *)(applicants->data + applicants->size) - 1 : NULL;
    if (!identity_read_like(path, last != NULL ? &last->identity.board : NULL, &next.identity) ||
        (folder != NULL && !(read_factory(folder, &next) && read_keys(folder, last, &next)))) {
        return false;
    }
    buffer_append(applicants, &next, sizeof next);
    return true;
}

static bool is_json(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension != NULL && strcasecmp(extension, ".json") == 0;
}

static bool read_many(const char *folder, buffer *applicants) {
    DIR *entries = opendir(folder);
    if (entries == NULL) {
        return FAIL(error_class_of_errno(errno), "%s: %s", folder, strerror(errno));
    }
    const size_t before = applicants->size;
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
    return read && (applicants->size != before ||
                    FAIL(ERROR_INPUT, "%s: it holds no " IDENTITY_FILE ", and no devices", folder));
}

bool applicants_read(const char *path, buffer *applicants) {
    return is_folder(path) && !folder_has(path, IDENTITY_FILE) ? read_many(path, applicants)
                                                               : read_one(path, applicants);
}

static fleet_device new_device(const enroll_request *request, const applicant *candidate) {
    const device_identity *identity = &candidate->identity;
    fleet_device device = {
        .handoff = identity->handoff,
        .development = !identity->development       ? DEVELOPMENT_NO
                       : request->trust_development ? DEVELOPMENT_TRUSTED
                                                    : DEVELOPMENT_DISTRUSTED,
        .factory = candidate->factory,
        .first = candidate->first,
        .report = {.runs = candidate->factory,
                   .floor = candidate->factory.counter,
                   .peak = {candidate->factory.rank, candidate->factory.counter,
                            candidate->first.keys.image}},
    };
    if (!request->trust_image) {
        memset(device.factory.image, 0, DIGEST_SIZE);
        memset(device.report.runs.image, 0, DIGEST_SIZE);
    }
    memcpy(device.id, identity->id, sizeof device.id);
    memcpy(device.product_class, identity->product_class, PQB_CLASS_SIZE);
    memcpy(device.factory_class, identity->product_class, PQB_CLASS_SIZE);
    return device;
}

static bool has_record(const software *factory) {
    return !pqb_all(factory->bundle, 0, DIGEST_SIZE);
}

static bool has_image(const software *factory) {
    return !pqb_all(factory->image, 0, DIGEST_SIZE);
}

static bool same_software(const software *a, const software *b) {
    return memcmp(a->bundle, b->bundle, DIGEST_SIZE) == 0 &&
           (!has_image(a) || !has_image(b) || memcmp(a->image, b->image, DIGEST_SIZE) == 0);
}

static bool agree(const fleet_device *a, const fleet_device *b) {
    return a->handoff == b->handoff && memcmp(a->board, b->board, sizeof a->board) == 0 &&
           devices_have_one_layout(a, b) &&
           memcmp(a->factory_class, b->factory_class, PQB_CLASS_SIZE) == 0 &&
           (!has_record(&a->factory) || !has_record(&b->factory) ||
            same_software(&a->factory, &b->factory));
}

static void tally(const fleet_device *fresh, bool added, enroll_result *result) {
    result->added += added;
    result->already += !added;
    result->without_image += added && !has_image(&fresh->factory);
    result->distrusted += added && fresh->development == DEVELOPMENT_DISTRUSTED;
}

static bool enroll_one(fleet *self, const enroll_request *request, const applicant *candidate,
                       enroll_result *result) {
    const uint8_t *product_class = request->product_class;
    fleet_device fresh = new_device(request, candidate);
    if (!device_set_board(self, &fresh, &candidate->identity.board)) {
        return false;
    }
    AUTO_TEXT id = text_hex(fresh.id, sizeof fresh.id);
    fleet_device device = fresh;
    uint8_t key[IDENTITY_KEY_SIZE];
    bool found = false;
    if (!device_find(self, fresh.id, &device, key, &found)) {
        return false;
    }
    tally(&fresh, !found, result);
    if (found &&
        (memcmp(key, candidate->identity.public_key, sizeof key) != 0 || !agree(&device, &fresh))) {
        return FAIL(
            ERROR_REFUSED,
            "device %s is enrolled with another class, board, layout, hand-off or factory image",
            id);
    }
    if (class_is_set(product_class)) {
        if (class_is_set(device.factory_class) &&
            memcmp(device.factory_class, product_class, PQB_CLASS_SIZE) != 0) {
            return FAIL(ERROR_REFUSED, "device %s has the class %s in its bundle", id,
                        class_name(device.factory_class).text);
        }
        memcpy(device.product_class, product_class, PQB_CLASS_SIZE);
    }
    if (!found) {
        return device_insert(self, &device, candidate->identity.public_key);
    }
    if (has_record(&fresh.factory) && !has_image(&device.factory)) {
        device.factory = fresh.factory;
    }
    if (has_record(&fresh.factory)) {
        const key_names known = device.first.keys;
        device.first = fresh.first;
        device.first.keys = image_keys_are_known(&known.image) ? known : fresh.first.keys;
    }
    if (fresh.development > device.development) {
        device.development = fresh.development;
    }
    return device_update(self, &device);
}

static int by_id(const void *a, const void *b) {
    return memcmp((*(const applicant *const *)a)->identity.id,
                  (*(const applicant *const *)b)->identity.id, PQB_DEVICE_ID_SIZE);
}

bool fleet_enroll(fleet *self, const enroll_request *request, enroll_result *result) {
    /* In the order of the index, so that the lock is held for less time. */
    AUTO_BUFFER memory = {0};
    const applicant **sorted =
        (const applicant **)buffer_extend(&memory, 0, request->count * sizeof(applicant *));
    for (size_t i = 0; i < request->count; i++) {
        sorted[i] = &request->applicants[i];
    }
    qsort((void *)sorted, request->count, sizeof(applicant *), by_id);
    *result = (enroll_result){0};
    if (!fleet_begin_change(self)) {
        return false;
    }
    bool done = true;
    for (size_t i = 0; done && i < request->count; i++) {
        done = enroll_one(self, request, sorted[i], result);
    }
    return fleet_end_change(self, done);
}
