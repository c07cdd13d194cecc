/* What concerns a whole fleet: its overview, threat levels, settings and audit log. */
#include "host/base/names.h"
#include "host/fleet/audit.h"
#include "host/fleet/describe.h"
#include "host/fleet/overview.h"
#include "host/fleet/settings.h"
#include "host/server/api/call.h"

static bool show_overview(api_call *call) {
    return call_reply(call, MHD_HTTP_OK, fleet_overview(call->fleet));
}

static bool list_audit(api_call *call) {
    return call_reply(call, MHD_HTTP_OK, fleet_audit_page(call->fleet, call_page(call)));
}

static bool list_threats(api_call *call) {
    AUTO_BUFFER found = {0};
    if (!threats_list(call->fleet, &found)) {
        return false;
    }
    const threat_order *orders = (const threat_order *)found.data;
    json_t *items = json_array();
    for (size_t i = 0; i < found.size / sizeof *orders; i++) {
        json_array_append_new(items, threat_json(&orders[i]));
    }
    return call_reply(call, MHD_HTTP_OK, json_pack("{so sn}", "items", items, "next"));
}

static const field threat_fields[] = {
    {"level", FIELD_TEXT, false}, {"device", FIELD_TEXT, false}, CLASS_FIELDS, DRY_RUN_FIELD, {0}};

static bool set_threat(api_call *call) {
    const char *level = call_text(call, "level");
    const char *device = call_text(call, "device");
    const bool has_class = call_text(call, "class") != NULL;
    int64_t touched = 0;
    threat_request request = {.scope = device != NULL ? SCOPE_DEVICE
                                       : has_class    ? SCOPE_CLASS
                                                      : SCOPE_FLEET,
                              .clear = level != NULL && strcmp(level, "clear") == 0,
                              .dry_run = call_flag(call, "dry_run"),
                              .touched = &touched};
    if (level == NULL || (!request.clear && !threat_parse(level, &request.level))) {
        return FAIL(ERROR_INPUT, "'level' must be low, elevated, high or clear");
    }
    if (device != NULL && has_class) {
        return FAIL(ERROR_INPUT, "'device' and 'class' exclude each other");
    }
    return call_class(call, request.product_class) &&
           (device == NULL || device_from_id(device, &request.device)) &&
           fleet_set_threat(call->fleet, &request) &&
           call_reply(call, MHD_HTTP_OK, json_pack("{sI}", "touched", (json_int_t)touched));
}

static bool show_settings(api_call *call) {
    return fleet_refresh(call->fleet) &&
           call_reply(call, MHD_HTTP_OK, settings_json(&call->fleet->settings));
}

static const field setting_fields[] = {{"history_days", FIELD_WHOLE, false},
                                       {"silence_factor", FIELD_WHOLE, false},
                                       {"silence_least", FIELD_WHOLE, false},
                                       {0}};

static bool change_settings(api_call *call) {
    const fleet_settings wanted = {
        .history_days = json_integer_value(call_value(call, "history_days")),
        .silence_factor = json_integer_value(call_value(call, "silence_factor")),
        .silence_least = json_integer_value(call_value(call, "silence_least")),
    };
    return fleet_configure(call->fleet, &wanted) && show_settings(call);
}

const api_route fleet_routes[] = {
    {"GET", "/api/v1/overview", ROLE_VIEWER, BODY_NONE, NULL, show_overview},
    {"GET", "/api/v1/audit", ROLE_VIEWER, BODY_NONE, page_fields, list_audit},
    {"GET", "/api/v1/threats", ROLE_VIEWER, BODY_NONE, NULL, list_threats},
    {"POST", "/api/v1/threats", ROLE_OPERATOR, BODY_JSON, threat_fields, set_threat},
    {"GET", "/api/v1/settings", ROLE_VIEWER, BODY_NONE, NULL, show_settings},
    {"PATCH", "/api/v1/settings", ROLE_OPERATOR, BODY_JSON, setting_fields, change_settings},
    {0},
};
