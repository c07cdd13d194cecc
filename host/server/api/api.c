#include "host/server/api/api.h"

#include "host/server/api/console.h"
#include "host/server/api/reply.h"
#include "host/server/api/routes.h"

#define BEARER "Bearer "

static bool turn_away(api_call *call, unsigned status, const char *why) {
    call->failure_status = status;
    return FAIL(status == MHD_HTTP_UNAUTHORIZED || status == MHD_HTTP_FORBIDDEN ? ERROR_REFUSED
                                                                                : ERROR_INPUT,
                "%s", why);
}

static void log_failure(api *self) {
    pthread_mutex_lock(&self->log_mutex);
    failure_log_report(&self->failures);
    pthread_mutex_unlock(&self->log_mutex);
}

/* The token is looked up at each request, so a revocation counts at once on every server. */
static bool authenticate(api_call *call) {
    const char *header = http_header(call->request, MHD_HTTP_HEADER_AUTHORIZATION);
    if (header == NULL || strncasecmp(header, BEARER, strlen(BEARER)) != 0) {
        return turn_away(call, MHD_HTTP_UNAUTHORIZED,
                         "this needs the header 'Authorization: Bearer TOKEN'");
    }
    const char *token = header + strlen(BEARER);
    call->fleet = pool_borrow(&call->owner->pool);
    if (call->fleet == NULL || !token_find(call->fleet, token + strspn(token, " "), &call->token)) {
        log_failure(call->owner);
        call->failure_status = MHD_HTTP_SERVICE_UNAVAILABLE;
        /* The cause names the database, which is not for a stranger to know. */
        return FAIL(ERROR_UNAVAILABLE, "the server cannot check tokens now");
    }
    return call->token.role != ROLE_NONE ||
           turn_away(call, MHD_HTTP_UNAUTHORIZED, "the token is unknown, or was revoked");
}

/* All that can be checked before the body is read. A stranger learns nothing but 401. */
static bool check_head(api_call *call, const route_match *match) {
    static const size_t limits[] = {[BODY_JSON] = API_MAX_JSON, [BODY_FILE] = API_MAX_FILE};
    const api_route *route = match->route;
    if ((route == NULL || route->role != ROLE_NONE) && !authenticate(call)) {
        return false;
    }
    if (route == NULL) {
        return match->allowed.size != 0
                   ? turn_away(call, MHD_HTTP_METHOD_NOT_ALLOWED, "this path takes another method")
                   : turn_away(call, MHD_HTTP_NOT_FOUND, "the API has no such path");
    }
    if (call->token.role < route->role) {
        return turn_away(call, MHD_HTTP_FORBIDDEN, "this needs an operator's token");
    }
    call->request->body_limit = limits[route->body];
    if (call->request->declared_size > limits[route->body]) {
        call->failure_status = MHD_HTTP_CONTENT_TOO_LARGE;
        return FAIL(ERROR_INPUT, "the body is larger than the limit of %zu bytes",
                    limits[route->body]);
    }
    return true;
}

typedef struct {
    const field *fields;
    json_t *input;
} query_reader;

static enum MHD_Result take_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                      size_t name_size, const char *value, size_t value_size) {
    (void)kind;
    const query_reader *reader = context;
    return fields_take_parameter(reader->fields, (span){(const uint8_t *)name, name_size},
                                 (span){(const uint8_t *)value, value_size}, reader->input)
               ? MHD_YES
               : MHD_NO;
}

static bool run(api_call *call, const route_match *match) {
    const api_route *route = match->route;
    AUTO_JSON input = json_object();
    AUTO_TEXT actor = text_format("token:%s", call->token.name);
    MHD_get_connection_values_n(call->request->connection, MHD_GET_ARGUMENT_KIND, take_parameter,
                                &(query_reader){route->fields, input});
    if (error_recorded() != ERROR_NONE ||
        (route->body == BODY_JSON &&
         !fields_take_body(route->fields, span_of(&call->request->body), input))) {
        return false;
    }
    call->subject = match->subject;
    call->input = input;
    if (call->fleet == NULL) {
        return route->run(call);
    }
    call->fleet->actor = actor;
    const bool done = fleet_refresh(call->fleet) && route->run(call);
    call->fleet->actor = NULL;
    return done;
}

static void send_failure(const api_call *call, const route_match *match) {
    static const unsigned statuses[] = {
        [ERROR_NONE] = MHD_HTTP_INTERNAL_SERVER_ERROR,
        [ERROR_INPUT] = MHD_HTTP_BAD_REQUEST,
        [ERROR_REFUSED] = MHD_HTTP_CONFLICT,
        [ERROR_UNAVAILABLE] = MHD_HTTP_SERVICE_UNAVAILABLE,
        [ERROR_INTERNAL] = MHD_HTTP_INTERNAL_SERVER_ERROR,
    };
    const unsigned status =
        call->failure_status != 0 ? call->failure_status : statuses[error_recorded()];
    struct MHD_Response *response = reply_failure();
    if (call->failure_status == 0 && status >= MHD_HTTP_INTERNAL_SERVER_ERROR) {
        log_failure(call->owner);
    }
    if (status == MHD_HTTP_METHOD_NOT_ALLOWED) {
        http_with(response, MHD_HTTP_HEADER_ALLOW, (const char *)match->allowed.data);
    }
    reply_send(call->request, status, JSON_TYPE, response);
}

/* No connection to the database is held while a body arrives. */
static void serve(api *self, http_request *request, bool is_whole) {
    error_clear();
    if (!routes_own(request->path)) {
        console_serve(request);
        return;
    }
    api_call call = {.owner = self, .request = request};
    AUTO_ROUTE_MATCH match = {0};
    routes_find(request->method, request->path, &match);
    const bool done = check_head(&call, &match) && (!is_whole || run(&call, &match));
    if (call.fleet != NULL) {
        pool_return(&self->pool, call.fleet);
    }
    if (!done) {
        send_failure(&call, &match);
    }
}

static void admit(void *context, http_request *request) {
    serve(context, request, false);
}

static void answer(void *context, http_request *request) {
    serve(context, request, true);
}

static char *whole_address(const api_config *config) {
    const char *text = config->address;
    return text_format("%s%s", text[strspn(text, "0123456789")] == '\0' ? "127.0.0.1:" : "", text);
}

bool api_configure(api *self, const api_config *config) {
    AUTO_TEXT text = whole_address(config);
    self->config = *config;
    if (!address_resolve(text, &self->address) ||
        !profile_load(config->profile != NULL ? config->profile : PROFILE_PORT, &self->profile)) {
        return false;
    }
    if (config->certificate_file != NULL) {
        return http_listener_use_tls(&self->listener, config->certificate_file, config->key_file);
    }
    return address_is_loopback(&self->address) || config->is_behind_proxy ||
           FAIL(ERROR_INPUT,
                "%s is not a loopback address, so tokens would cross a network in the clear; "
                "give --tls-cert and --tls-key, or --behind-proxy if a proxy provides TLS",
                text);
}

bool api_bind(api *self) {
    AUTO_TEXT text = whole_address(&self->config);
    return http_listener_bind(&self->listener, text, self->address);
}

bool api_start(api *self, const char *location, api_surroundings server, server_log log) {
    self->server = server;
    self->log_mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    self->failures = (failure_log){.log = log, .activity = "the API"};
    const http_service service = {
        .admit = admit,
        .answer = answer,
        .context = self,
        .max_connections = API_MAX_CONNECTIONS,
        .max_from_one_address = self->config.is_behind_proxy ? 0 : API_MAX_FROM_ONE_ADDRESS,
        .has_threads = true,
    };
    return pool_open(&self->pool, location) && http_listener_start(&self->listener, service);
}

bool api_stop(api *self) {
    return self->listener.daemon == NULL || pool_stop(&self->pool);
}

void api_close(api *self) {
    http_listener_close(&self->listener);
    pool_close(&self->pool);
}
