/* Listing, enrolling, labelling and revoking devices. */
#include "host/base/decode.h"
#include "host/fleet/describe.h"
#include "host/fleet/device_search.h"
#include "host/fleet/enrolment.h"
#include "host/fleet/label_file.h"
#include "host/fleet/revocation.h"
#include "host/fleet/timeline.h"
#include "host/server/api/export.h"

#define FILTER_FIELD(symbol, key, values, help) {key, FIELD_TEXT, false},
static const field filter_fields[] = {DEVICE_FILTERS(FILTER_FIELD){0}};
static const field list_fields[] = {DEVICE_FILTERS(FILTER_FIELD) PAGE_FIELDS, {0}};

static bool read_filter(const api_call *call, device_filter *filter) {
    for (const field *each = filter_fields; each->name != NULL; each++) {
        const char *value = call_text(call, each->name);
        if (value != NULL && !device_filter_set(filter, each->name, value)) {
            return false;
        }
    }
    return true;
}

static bool list(api_call *call) {
    device_filter filter = {0};
    return read_filter(call, &filter) &&
           call_reply(call, MHD_HTTP_OK, fleet_device_page(call->fleet, &filter, call_page(call)));
}

static bool export(api_call *call) {
    export_source source = {"devices.csv", fleet_device_page, {0}};
    return read_filter(call, &source.filter) && export_reply(call, &source, device_json_blank());
}

static bool find_subject(api_call *call, device_ref *which) {
    fleet_device device;
    uint8_t key[IDENTITY_KEY_SIZE];
    bool found = false;
    which->name = call->subject;
    if (hex_parse(call->subject, which->id, sizeof which->id) &&
        !device_find(call->fleet, which->id, &device, key, &found)) {
        return false;
    }
    return found || call_not_found(call, "device");
}

static bool show(api_call *call) {
    device_ref which;
    return find_subject(call, &which) &&
           call_reply(call, MHD_HTTP_OK, fleet_device_details(call->fleet, &which));
}

static bool show_history(api_call *call) {
    device_ref which;
    return find_subject(call, &which) &&
           call_reply(call, MHD_HTTP_OK, fleet_timeline_page(call->fleet, &which, call_page(call)));
}

static const field change_fields[] = {{"name", FIELD_TEXT, false}, {"tags", FIELD_TEXT, true}, {0}};

static bool change(api_call *call) {
    label_change label = {.name = call_text(call, "name"),
                          .clears_tags = call_value(call, "tags") != NULL};
    AUTO_BUFFER tags = {0};
    int64_t touched = 0;
    if (!find_subject(call, &label.device) || !call_tags(call, "tags", &tags)) {
        return false;
    }
    label.add = tags.size != 0 ? (const char *)tags.data : NULL;
    return fleet_label(call->fleet, &(label_request){.changes = &label, .count = 1}, &touched) &&
           show(call);
}

static bool reply_touched(api_call *call, int64_t touched) {
    return call_reply(call, MHD_HTTP_OK, json_pack("{sI}", "touched", (json_int_t)touched));
}

static bool apply_labels(api_call *call, const label_change *changes, size_t count) {
    const label_request request = {changes, count, call_flag(call, "dry_run")};
    int64_t touched = 0;
    return fleet_label(call->fleet, &request, &touched) && reply_touched(call, touched);
}

static bool read_some_devices(const api_call *call, buffer *devices) {
    return call_devices(call, "devices", devices) &&
           (devices->size != 0 || FAIL(ERROR_INPUT, "'devices' must name at least one"));
}

static const field tag_fields[] = {
    {"devices", FIELD_TEXT, true},
    {"add_tags", FIELD_TEXT, true},
    {"remove_tags", FIELD_TEXT, true},
    {"clear_tags", FIELD_FLAG, false},
    DRY_RUN_FIELD,
    {0},
};

static bool tag(api_call *call) {
    AUTO_BUFFER devices = {0};
    AUTO_BUFFER add = {0};
    AUTO_BUFFER remove = {0};
    AUTO_BUFFER changes = {0};
    if (!read_some_devices(call, &devices) || !call_tags(call, "add_tags", &add) ||
        !call_tags(call, "remove_tags", &remove)) {
        return false;
    }
    const size_t count = devices.size / sizeof(device_ref);
    for (size_t i = 0; i < count; i++) {
        const label_change next = {.device = ((const device_ref *)devices.data)[i],
                                   .clears_tags = call_flag(call, "clear_tags"),
                                   .remove = (const char *)remove.data,
                                   .add = (const char *)add.data};
        buffer_append(&changes, &next, sizeof next);
    }
    return apply_labels(call, (const label_change *)changes.data, count);
}

static const field dry_run_fields[] = {DRY_RUN_FIELD, {0}};

static bool label_from_file(api_call *call) {
    const buffer *body = &call->request->body;
    AUTO_BUFFER text = {0};
    AUTO_LABEL_FILE file = {0};
    if (body->size == 0 || !text_decode(body->data, body->size, &text)) {
        return FAIL(ERROR_INPUT, "the body is not a CSV file in UTF-8 or Latin-1");
    }
    return label_file_parse(&file, call->fleet, "the upload", (const char *)text.data) &&
           apply_labels(call, file.changes, file.count);
}

static const field revoke_fields[] = {
    {"devices", FIELD_TEXT, true}, {"undo", FIELD_FLAG, false}, DRY_RUN_FIELD, {0}};

static bool revoke_devices(api_call *call) {
    AUTO_BUFFER devices = {0};
    int64_t touched = 0;
    if (!read_some_devices(call, &devices)) {
        return false;
    }
    const revoke_request request = {.devices = (const device_ref *)devices.data,
                                    .count = devices.size / sizeof(device_ref),
                                    .undo = call_flag(call, "undo"),
                                    .dry_run = call_flag(call, "dry_run"),
                                    .touched = &touched};
    return fleet_revoke(call->fleet, &request) && reply_touched(call, touched);
}

static const field enroll_fields[] = {
    {"devices", FIELD_OBJECT, true},
    {"bundles", FIELD_TEXT, true},
    {"trust_image", FIELD_FLAG, false},
    {"trust_development", FIELD_FLAG, false},
    CLASS_FIELDS,
    DRY_RUN_FIELD,
    {0},
};

static bool enroll(api_call *call) {
    AUTO_APPLICANTS applicants = {0};
    enroll_request request = {.list = &applicants,
                              .trust_image = call_flag(call, "trust_image"),
                              .trust_development = call_flag(call, "trust_development"),
                              .dry_run = call_flag(call, "dry_run")};
    enroll_result counts;
    if (!call_class(call, request.product_class) ||
        !applicants_from_json(call_value(call, "devices"), call_value(call, "bundles"),
                              &applicants)) {
        return false;
    }
    return fleet_enroll(call->fleet, &request, &counts) &&
           call_reply(call, MHD_HTTP_OK,
                      json_pack("{sI sI sI sI}", "enrolled", (json_int_t)counts.added, "already",
                                (json_int_t)counts.already, "without_image",
                                (json_int_t)counts.without_image, "distrusted",
                                (json_int_t)counts.distrusted));
}

const api_route device_routes[] = {
    {"GET", "/api/v1/devices", ROLE_VIEWER, BODY_NONE, list_fields, list},
    {"POST", "/api/v1/devices", ROLE_OPERATOR, BODY_JSON, enroll_fields, enroll},
    {"GET", "/api/v1/devices.csv", ROLE_VIEWER, BODY_NONE, filter_fields, export},
    {"GET", "/api/v1/devices/*", ROLE_VIEWER, BODY_NONE, NULL, show},
    {"PATCH", "/api/v1/devices/*", ROLE_OPERATOR, BODY_JSON, change_fields, change},
    {"GET", "/api/v1/devices/*/history", ROLE_VIEWER, BODY_NONE, page_fields, show_history},
    {"POST", "/api/v1/labels", ROLE_OPERATOR, BODY_JSON, tag_fields, tag},
    {"POST", "/api/v1/labels.csv", ROLE_OPERATOR, BODY_FILE, dry_run_fields, label_from_file},
    {"POST", "/api/v1/revocations", ROLE_OPERATOR, BODY_JSON, revoke_fields, revoke_devices},
    {0},
};
