/* The server's socket and its loop. */
#ifndef PQB_HOST_SERVER_LISTENER_H
#define PQB_HOST_SERVER_LISTENER_H

#include "host/server/resources.h"

/* Start with {0}. It must not move once it is open. */
typedef struct {
    coap_context_t *context;
    resource_state state;
    char *url; /* coap://ADDR:PORT, with the port that was chosen */
    uint16_t port;
} listener;

/* Binds to "ADDR:PORT" or "[ADDR]:PORT". From then on SIGTERM and SIGINT only end listener_run. */
bool listener_open(listener *self, const char *address, server *served);
bool listener_run(listener *self);
void listener_close(listener *self);
#define AUTO_LISTENER __attribute__((cleanup(listener_close))) listener

#endif
