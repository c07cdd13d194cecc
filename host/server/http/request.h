/* An HTTP request, and the reply to it. */
#ifndef PQB_HOST_SERVER_HTTP_REQUEST_H
#define PQB_HOST_SERVER_HTTP_REQUEST_H

#include <microhttpd.h>

#include "host/image/container.h"

typedef struct {
    struct MHD_Connection *connection;
    const char *method; /* "GET" for HEAD too */
    const char *path;   /* decoded, and without the query */
    uint64_t declared_size;
    size_t body_limit;
    buffer body;
    void *state; /* the service's own, which starts as zeros */
    bool is_broken;
} http_request;

/* NULL if the request has no such header. */
const char *http_header(const http_request *self, const char *name);

/* Holds a copy of the bytes. */
struct MHD_Response *http_response(span body);

/* Adds a header, and gives the response back. */
struct MHD_Response *http_with(struct MHD_Response *response, const char *name, const char *value);

/* Sends the response, and frees it. */
void http_reply(http_request *self, unsigned status, struct MHD_Response *response);

/* What a Range header asks for, from `first` to before `end`. */
typedef struct {
    uint64_t first;
    uint64_t end;
} byte_range;

/* Reads "bytes=FIRST-LAST" or "bytes=FIRST-". RFC 9110 lets a server ignore any other. */
bool http_range_parse(const char *header, byte_range *range);

#endif
