#include "client/http.h"

#include "lib/crypto/bytes.h"
#include "pqboot/http_link.h"
#include "pqboot/try.h"

#define RANGE_UNIT "bytes="

enum {
    HTTP_OK = 200,
    HTTP_PARTIAL = 206,
    HTTP_NOT_FOUND = 404,
    MAX_DIGITS = 10,
};

const pqb_link *pqb_http_link_open(pqb_http_link *http, pqb_http_function *request,
                                   uint32_t (*milliseconds)(void *context),
                                   void (*renew)(void *context), void *context) {
    *http = (pqb_http_link){{NULL, NULL, milliseconds, renew, context}, request};
    return &http->link;
}

/* Writes before `end`, and returns the start. */
static char *put_number(char *end, uint32_t number) {
    do {
        *--end = (char)('0' + number % 10);
        number /= 10;
    } while (number != 0);
    return end;
}

static const char *put_range(char *end, uint32_t first, uint32_t last) {
    *--end = '\0';
    end = put_number(end, last);
    *--end = '-';
    end = put_number(end, first) - (sizeof RANGE_UNIT - 1);
    pqb_copy(end, RANGE_UNIT, sizeof RANGE_UNIT - 1);
    return end;
}

static pqb_err perform(const pqb_link *link, pqb_http_request *request) {
    const pqb_http_link *http = (const pqb_http_link *)link;
    request->method = request->body != NULL ? "POST" : "GET";
    return http->request(link->context, request) ? PQB_OK : PQB_ERR_LINK_DOWN;
}

pqb_err pqb_http_fetch(const pqb_link *link, const pqb_coap_request *request) {
    char range[sizeof RANGE_UNIT + 2 * MAX_DIGITS + 1];
    pqb_http_request http = {.path = request->path,
                             .body = request->body,
                             .body_size = request->body_size,
                             .reply = request->reply,
                             .reply_capacity = request->reply_size};
    if (request->partial || request->offset != 0) {
        http.range = put_range(range + sizeof range, request->offset,
                               request->offset + request->reply_size - 1);
    }
    PQB_TRY(perform(link, &http));
    if (http.status != HTTP_OK && http.status != HTTP_PARTIAL) {
        return PQB_ERR_COAP_REFUSED;
    }
    /* Something on the way dropped the Range header. */
    if (http.status != (http.range != NULL ? HTTP_PARTIAL : HTTP_OK)) {
        return PQB_ERR_COAP_BLOCK;
    }
    return http.reply_size == request->reply_size ? PQB_OK : PQB_ERR_COAP_REPLY;
}

pqb_err pqb_http_exchange(pqb_coap *coap, const pqb_coap_message *request,
                          pqb_coap_message *response) {
    pqb_http_request http = {.path = request->path,
                             .body = request->payload.data,
                             .body_size = request->payload.size,
                             .reply = coap->received,
                             .reply_capacity = sizeof coap->received};
    PQB_TRY(perform(coap->link, &http));
    /* A proxy may know nothing of this path, and still pass a full check-in. */
    *response = (pqb_coap_message){
        .code = http.status == HTTP_OK          ? PQB_COAP_SUCCESS
                : http.status == HTTP_NOT_FOUND ? PQB_COAP_NOT_FOUND
                                                : PQB_COAP_SERVER_ERROR,
        .payload = {coap->received, pqb_min(http.reply_size, sizeof coap->received)}};
    return PQB_OK;
}
