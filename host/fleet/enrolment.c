#include "host/fleet/enrolment.h"

#include "host/fleet/batches.h"
#include "host/fleet/boards.h"
#include "host/fleet/summaries.h"
#include "host/image/product_class.h"
#include "lib/crypto/bytes.h"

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
    _Static_assert(sizeof identity->serial <= sizeof device.name, "a serial number is a name");
    memcpy(device.name, identity->serial, sizeof identity->serial);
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

/* A device as it is to be stored. */
typedef struct {
    fleet_device device;
    uint8_t key[IDENTITY_KEY_SIZE];
    bool exists;
} record;

static bool choose_class(const enroll_request *request, const char *id, fleet_device *device) {
    const uint8_t *wanted = request->product_class;
    if (!class_is_set(wanted)) {
        return true;
    }
    if (class_is_set(device->factory_class) &&
        memcmp(device->factory_class, wanted, PQB_CLASS_SIZE) != 0) {
        return FAIL(ERROR_REFUSED, "device %s has the class %s in its bundle", id,
                    class_name(device->factory_class).text);
    }
    memcpy(device->product_class, wanted, PQB_CLASS_SIZE);
    return true;
}

static void take_news(const fleet_device *fresh, fleet_device *device) {
    if (has_record(&fresh->factory) && !has_image(&device->factory)) {
        device->factory = fresh->factory;
    }
    if (has_record(&fresh->factory)) {
        const key_names known = device->first.keys;
        device->first = fresh->first;
        device->first.keys = image_keys_are_known(&known.image) ? known : fresh->first.keys;
    }
    if (fresh->development > device->development) {
        device->development = fresh->development;
    }
    if (device->name[0] == '\0') {
        memcpy(device->name, fresh->name, sizeof device->name);
    }
}

/* Works out the record from the applicant and, if it exists, from what it holds. */
static bool merge(const enroll_request *request, const applicant *candidate, record *into) {
    const uint8_t *key = candidate->identity.public_key;
    fleet_device fresh = new_device(request, candidate);
    AUTO_TEXT id = text_hex(fresh.id, sizeof fresh.id);
    if (!device_set_board(&fresh, &candidate->identity.board)) {
        return false;
    }
    if (!into->exists) {
        into->device = fresh;
        memcpy(into->key, key, sizeof into->key);
    } else if (memcmp(into->key, key, sizeof into->key) == 0 && agree(&into->device, &fresh)) {
        take_news(&fresh, &into->device);
    } else {
        return FAIL(
            ERROR_REFUSED,
            "device %s is enrolled with another class, board, layout, hand-off or factory image",
            id);
    }
    return choose_class(request, id, &into->device);
}

/* A device may be in the list twice, and then it is next to itself. */
static bool check_all(fleet *self, const enroll_request *request, enroll_result *result) {
    record each = {0};
    for (size_t i = 0; i < request->list->count; i++) {
        applicant candidate;
        if (!applicants_get(request->list, i, &candidate)) {
            return false;
        }
        const uint8_t *id = candidate.identity.id;
        each.exists = i != 0 && memcmp(each.device.id, id, PQB_DEVICE_ID_SIZE) == 0;
        if (!(each.exists || device_find(self, id, &each.device, each.key, &each.exists)) ||
            !merge(request, &candidate, &each)) {
            return false;
        }
        tally(&each.device, !each.exists, result);
    }
    return true;
}

static bool enroll_one(fleet *self, void *context, size_t index) {
    const enroll_request *request = context;
    applicant candidate;
    record each = {0};
    if (!applicants_get(request->list, index, &candidate) ||
        !device_find(self, candidate.identity.id, &each.device, each.key, &each.exists)) {
        return false;
    }
    const bool was_named = each.device.name[0] != '\0';
    if (!merge(request, &candidate, &each)) {
        return false;
    }
    if (!each.exists) {
        return fleet_keep_board(self, &candidate.identity.board) &&
               device_insert(self, &each.device, each.key);
    }
    return device_update(self, &each.device) &&
           (was_named || each.device.name[0] == '\0' || summary_save_labels(self, &each.device));
}

static bool enroll_list(fleet *self, enroll_request request, enroll_result *result) {
    applicants_sort(request.list); /* as the indexes are, so that a batch writes few pages */
    if (!check_all(self, &request, result) || request.dry_run) {
        return error_recorded() == ERROR_NONE;
    }
    const size_t count = request.list->count;
    const bool classed = class_is_set(request.product_class);
    AUTO_TEXT subject = count == 1 ? text_hex(request.list->last.identity.id, PQB_DEVICE_ID_SIZE)
                                   : text_format("%zu devices", count);
    AUTO_TEXT detail = text_format(
        "%zu new, %zu already enrolled%s%s%s%s", result->added, result->already,
        classed ? "; class " : "", classed ? class_name(request.product_class).text : "",
        request.trust_image ? "; factory images trusted" : "",
        request.trust_development ? "; development devices trusted" : "");
    return fleet_in_batches(
        self, &(batched_change){
                  count, enroll_one, &request,
                  &(audit_entry){.action = "enroll", .subject = subject, .detail = detail}});
}

bool fleet_enroll(fleet *self, const enroll_request *request, enroll_result *result) {
    AUTO_APPLICANTS own = {0};
    enroll_request listed = *request;
    listed.list = request->list != NULL ? request->list : &own;
    *result = (enroll_result){0};
    for (size_t i = 0; i < request->count; i++) {
        if (!applicants_add(listed.list, &request->applicants[i])) {
            return false;
        }
    }
    return enroll_list(self, listed, result);
}
