/* The server's CoAP socket. One thread uses it. */
#ifndef PQB_HOST_SERVER_COAP_LISTENER_H
#define PQB_HOST_SERVER_COAP_LISTENER_H

#include "host/server/coap/resources.h"

/* Start with {0}. */
typedef struct {
    coap_context_t *context;
    int socket; /* libcoap's: poll it, and call listener_receive */
    resource_state *state;
    char *url; /* coap://ADDR:PORT, with the port that was chosen */
    uint16_t port;
} listener;

/* Binds to "ADDR:PORT" or "[ADDR]:PORT". It may fail if another thread opens or closes a file
 * meanwhile. It silences libcoap's log, of which the whole process has one. */
bool listener_open(listener *self, const char *address);

/* Gives it what it answers from, which must outlive it. */
bool listener_connect(listener *self, const uint8_t secret[FLEET_SECRET_SIZE],
                      checkin_queue *checkins, upkeep *blobs, rate_limit *limit, server_log log);

/* Takes a datagram, if one has come. */
bool listener_receive(listener *self);

/* Sends each answer that waited for another thread and is now ready. */
void listener_resume(listener *self);

/* Moves any failure that a request left recorded to the log. */
void listener_log_failure(listener *self);

void listener_close(listener *self);

#endif
