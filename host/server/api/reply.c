#include "host/server/api/reply.h"

#include "host/base/error.h"
#include "host/base/json.h"

#define POLICY                                                                                     \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "   \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "            \
    "require-trusted-types-for 'script'"

static int append(const char *bytes, size_t size, void *text) {
    buffer_append(text, bytes, size);
    return 0;
}

struct MHD_Response *reply_json(json_t *value) {
    AUTO_BUFFER text = {0};
    json_dump_callback(value, append, &text, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(value);
    buffer_append(&text, "\n", 1);
    return http_response(span_of(&text));
}

void reply_send(http_request *request, unsigned status, const char *type,
                struct MHD_Response *response) {
    http_with(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    http_with(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    http_with(response, "Content-Security-Policy", POLICY);
    http_with(response, "X-Content-Type-Options", "nosniff");
    http_with(response, "Referrer-Policy", "no-referrer");
    http_with(response, "Cross-Origin-Resource-Policy", "same-origin");
    if (status == MHD_HTTP_UNAUTHORIZED) {
        http_with(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer realm=\"pqboot\"");
    }
    http_reply(request, status, response);
}

struct MHD_Response *reply_failure(void) {
    return reply_json(json_pack("{so ss}", "error", json_text(error_message()), "error_class",
                                error_class_name(error_recorded())));
}
