/* Listing, uploading and changing releases. */
#include <stdlib.h>

#include "host/fleet/catalogue.h"
#include "host/fleet/describe.h"
#include "host/fleet/overview.h"
#include "host/fleet/publish.h"
#include "host/image/input/firmware.h"
#include "host/server/api/downloads.h"
#include "host/server/api/export.h"

#define UPLOAD "the upload"

static json_t *page_of_releases(fleet *from, const device_filter *unused, page_request page) {
    (void)unused;
    return fleet_release_page(from, page, COUNT_QUICKLY);
}

static bool list(api_call *call) {
    return call_reply(call, MHD_HTTP_OK, page_of_releases(call->fleet, NULL, call_page(call)));
}

static bool export(api_call *call) {
    const release_progress blank = {.release = &(fleet_release){0}};
    return export_reply(call, &(export_source){"releases.csv", page_of_releases, {0}},
                        release_json(call->fleet, &blank));
}

static bool find_subject(api_call *call, int64_t *number) {
    const char *digits = call->subject;
    *number = strspn(digits, "0123456789") == strlen(digits) ? strtoll(digits, NULL, 10) : 0;
    return release_by_id(call->fleet, *number) != NULL || call_not_found(call, "release");
}

static bool reply_release(api_call *call, json_t *release) {
    return downloads_add(call->fleet, &call->owner->profile, release) &&
           call_reply(call, MHD_HTTP_OK, json_incref(release));
}

static bool show(api_call *call) {
    int64_t number = 0;
    AUTO_JSON release = find_subject(call, &number)
                            ? fleet_release_details(call->fleet, number, COUNT_QUICKLY)
                            : NULL;
    return release != NULL && reply_release(call, release);
}

static const field term_fields[] = {
    {"state", FIELD_TEXT, false},
    {"resume", FIELD_FLAG, false},
    {"retry", FIELD_FLAG, false},
    {"vulnerable", FIELD_FLAG, false},
    {"notes", FIELD_TEXT, false},
    {"percent", FIELD_NUMBER, false},
    {"tags", FIELD_TEXT, true},
    {"targets", FIELD_TEXT, true},
    {"stages", FIELD_NUMBER, true},
    {"stage_wait", FIELD_NUMBER, false},
    {"stage_success", FIELD_NUMBER, false},
    {"halt_after", FIELD_NUMBER, false},
    {"halt_percent", FIELD_NUMBER, false},
    CLASS_FIELDS,
    DRY_RUN_FIELD,
    {0},
};

static bool read_state(const api_call *call, release_terms *terms) {
    static const char *const names[] = {[RELEASE_OFFERED] = "offered",
                                        [RELEASE_KNOWN] = "known",
                                        [RELEASE_WITHDRAWN] = "withdrawn"};
    const char *state = call_text(call, "state");
    const bool halts = state != NULL && strcmp(state, "halted") == 0;
    if (halts && call_flag(call, "resume")) {
        return FAIL(ERROR_INPUT, "'resume' and the state 'halted' exclude each other");
    }
    terms->halted = halts ? MARK_SET : call_flag(call, "resume") ? MARK_CLEAR : MARK_KEEP;
    terms->keeps_state = state == NULL || halts;
    for (release_state each = 0; !terms->keeps_state && each <= RELEASE_WITHDRAWN; each++) {
        if (strcmp(state, names[each]) == 0) {
            terms->state = each;
            return true;
        }
    }
    return terms->keeps_state ||
           FAIL(ERROR_INPUT, "'state' must be offered, halted, known or withdrawn");
}

static optional_number number_in(const api_call *call, const char *name) {
    const json_t *value = call_value(call, name);
    return (optional_number){value != NULL, json_number_value(value)};
}

static bool read_shares(const api_call *call, release_terms *terms) {
    const optional_number percent = number_in(call, "percent");
    const json_t *stages = call_value(call, "stages");
    terms->percent = percent.is_given ? percent.value : PUBLISH_KEEP_PERCENT;
    terms->stage_count = json_array_size(stages);
    if (percent.value < 0) {
        return FAIL(ERROR_INPUT, "'percent' must be from 0 to 100");
    }
    if (stages != NULL &&
        (percent.is_given || terms->stage_count == 0 || terms->stage_count > MAX_STAGES)) {
        return FAIL(ERROR_INPUT, "'stages' are 1 to %d percentages, in place of 'percent'",
                    MAX_STAGES);
    }
    for (size_t i = 0; i < terms->stage_count; i++) {
        terms->stages[i] = json_number_value(json_array_get(stages, i));
    }
    return true;
}

/* The terms point into the two buffers. */
static bool read_terms(const api_call *call, release_terms *terms, buffer *tags, buffer *targets) {
    const json_t *vulnerable = call_value(call, "vulnerable");
    *terms = (release_terms){
        .state = RELEASE_OFFERED,
        .retry = call_flag(call, "retry"),
        .vulnerable = vulnerable == NULL         ? MARK_KEEP
                      : json_is_true(vulnerable) ? MARK_SET
                                                 : MARK_CLEAR,
        .notes = call_text(call, "notes"),
        .sets_targets = call_value(call, "tags") != NULL || call_value(call, "targets") != NULL,
        .stage_wait = number_in(call, "stage_wait"),
        .stage_success = number_in(call, "stage_success"),
        .halt_after = number_in(call, "halt_after"),
        .halt_percent = number_in(call, "halt_percent"),
    };
    if (!call_tags(call, "tags", tags) || !call_devices(call, "targets", targets)) {
        return false;
    }
    terms->tags = tags->size != 0 ? (const char *)tags->data : NULL;
    terms->devices = (const device_ref *)targets->data;
    terms->device_count = targets->size / sizeof(device_ref);
    return read_state(call, terms) && read_shares(call, terms) &&
           call_class(call, terms->product_class);
}

static bool publish(api_call *call, const release_subject *subject) {
    publish_request request = {.subjects = subject,
                               .count = 1,
                               .dry_run = call_flag(call, "dry_run"),
                               .effort = COUNT_QUICKLY};
    AUTO_BUFFER tags = {0};
    AUTO_BUFFER targets = {0};
    AUTO_PUBLISH_RESULT result = {0};
    return read_terms(call, &request.terms, &tags, &targets) &&
           fleet_publish(call->fleet, &request, &result) && reply_release(call, result.release[0]);
}

static bool upload(api_call *call) {
    buffer *file = &call->request->body;
    release_subject subject;
    return (file->size != 0 || FAIL(ERROR_INPUT, "the body must be a signed image or a bundle")) &&
           firmware_decode_signed(UPLOAD, file) &&
           release_subject_verify(UPLOAD, span_of(file), call->owner->config.public_keys,
                                  &subject) &&
           publish(call, &subject);
}

static bool change(api_call *call) {
    AUTO_TEXT name = text_format("release %s", call->subject);
    release_subject subject = {.name = name};
    return find_subject(call, &subject.number) && publish(call, &subject);
}

const api_route release_routes[] = {
    {"GET", "/api/v1/releases", ROLE_VIEWER, BODY_NONE, page_fields, list},
    {"POST", "/api/v1/releases", ROLE_OPERATOR, BODY_FILE, term_fields, upload},
    {"GET", "/api/v1/releases.csv", ROLE_VIEWER, BODY_NONE, NULL, export},
    {"GET", "/api/v1/releases/*", ROLE_VIEWER, BODY_NONE, NULL, show},
    {"PATCH", "/api/v1/releases/*", ROLE_OPERATOR, BODY_JSON, term_fields, change},
    {0},
};
