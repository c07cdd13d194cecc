/* An HTTP listener on libmicrohttpd, with limits on connections, bodies and time. */
#ifndef PQB_HOST_SERVER_HTTP_LISTENER_H
#define PQB_HOST_SERVER_HTTP_LISTENER_H

#include <stdatomic.h>

#include "host/server/http/deadline.h"
#include "host/server/http/request.h"
#include "host/server/service/address.h"

enum {
    HTTP_IDLE_SECONDS = 20,
    /* A request must arrive within this, from its connection's start or the answer before. */
    HTTP_REQUEST_SECONDS = 60,
    HTTP_BYTES_FOR_A_SECOND = 100, /* of its body, which each give it a second more */
};

/* What answers a listener's requests. Each function gets `context`. */
typedef struct {
    /* Called before a body is read. It either replies, or sets the request's `body_limit`. */
    void (*admit)(void *context, http_request *request);
    /* Called for a whole request. It either replies, or suspends the connection. */
    void (*answer)(void *context, http_request *request);
    void *context;
    size_t state_size; /* of each request's `state` */
    unsigned max_connections;
    unsigned max_from_one_address; /* 0 for no limit */
    /* Each connection gets a thread. Otherwise poll `events`, and call http_listener_run. */
    bool has_threads;
} http_service;

/* Start with {0}. It must not move once it is started. */
typedef struct {
    char *url; /* with the port that was chosen; NULL until it is bound */
    uint16_t port;
    int socket;
    int events;
    const char *certificate_file;
    buffer certificate;
    buffer key;
    http_service service;
    struct MHD_Daemon *daemon;
    atomic_uint connections;
    unsigned request_seconds; /* optional: in place of HTTP_REQUEST_SECONDS */
    deadline_watch deadlines;
} http_listener;

/* Optional, before it is bound: it speaks only TLS, with these PEM files. */
bool http_listener_use_tls(http_listener *self, const char *certificate_file, const char *key_file);

/* `address` is what address_resolve made of `text`. */
bool http_listener_bind(http_listener *self, const char *text, socket_address address);

bool http_listener_start(http_listener *self, http_service service);

/* Does all that can be done without waiting. */
void http_listener_run(http_listener *self);

/* Shortens a wait for `events` to the time after which it must be run in any case. */
int http_listener_patience(const http_listener *self, int milliseconds);

/* It waits for its threads. No connection may be suspended. */
void http_listener_close(http_listener *self);

#endif
