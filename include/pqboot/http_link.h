/* A link for a network that passes no UDP, over the application's own HTTP client. It needs no TLS,
 * since every body is sealed from end to end. The server listens with `--device-http`. */
#ifndef PQBOOT_HTTP_LINK_H
#define PQBOOT_HTTP_LINK_H

#include "pqboot/language.h"
#include "pqboot/link.h"

PQB_BEGIN_DECLS

typedef struct {
    const char *method;  /* "GET" or "POST" */
    const char *path;    /* such as "blob/00ff", to follow the "/" of the server's URL */
    const char *range;   /* the value of a Range header; or NULL */
    const uint8_t *body; /* or NULL */
    uint32_t body_size;
    uint8_t *reply; /* takes the response's body, or as much of it as fits */
    uint32_t reply_capacity;

    /* For the application to set. */
    uint32_t status;
    uint32_t reply_size; /* of the whole body, even if it did not fit */
} pqb_http_request;

/* Makes the request once. False if no whole response came. */
typedef bool pqb_http_function(void *context, pqb_http_request *request);

/* Its fields are private. */
typedef struct {
    pqb_link link;
    pqb_http_function *request;
} pqb_http_link;

/* Gives a link for pqb_ota_init, which lasts as long as `http` and must not be copied.
 * `milliseconds` and `renew` are as in a pqb_link: the second, which may be NULL, should close any
 * open connection. Each function gets `context`. */
const pqb_link *pqb_http_link_open(pqb_http_link *http, pqb_http_function *request,
                                   uint32_t (*milliseconds)(void *context),
                                   void (*renew)(void *context), void *context);

PQB_END_DECLS

#endif
