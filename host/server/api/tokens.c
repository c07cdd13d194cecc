/* The caller's own token, and managing all of them. */
#include <time.h>

#include "host/server/api/call.h"

static bool show_own(api_call *call) {
    json_t *row = token_row(&call->token);
    json_object_set_new(row, "version", json_string(PQBOOT_VERSION));
    return call_reply(call, MHD_HTTP_OK, row);
}

static bool list(api_call *call) {
    return call_reply(call, MHD_HTTP_OK,
                      json_pack("{so sn}", "items", tokens_list(call->fleet), "next"));
}

static const field create_fields[] = {
    {"name", FIELD_TEXT, false}, {"role", FIELD_TEXT, false}, {0}};

static bool create(api_call *call) {
    const char *name = call_text(call, "name");
    const char *word = call_text(call, "role");
    token_role role;
    if (name == NULL || word == NULL) {
        return FAIL(ERROR_INPUT, "a token needs a 'name' and a 'role'");
    }
    return role_parse(word, &role) &&
           call_reply(call, MHD_HTTP_CREATED, token_create(call->fleet, name, role, time(NULL)));
}

static bool revoke_token(api_call *call) {
    if (!token_revoke(call->fleet, call->subject)) {
        call->failure_status = error_recorded() == ERROR_INPUT ? MHD_HTTP_NOT_FOUND : 0;
        return false;
    }
    return call_reply(call, MHD_HTTP_OK,
                      json_pack("{ss sb}", "name", call->subject, "revoked", true));
}

const api_route token_routes[] = {
    {"GET", "/api/v1/session", ROLE_VIEWER, BODY_NONE, NULL, show_own},
    {"GET", "/api/v1/tokens", ROLE_OPERATOR, BODY_NONE, NULL, list},
    {"POST", "/api/v1/tokens", ROLE_OPERATOR, BODY_JSON, create_fields, create},
    {"DELETE", "/api/v1/tokens/*", ROLE_OPERATOR, BODY_NONE, NULL, revoke_token},
    {0},
};
