/* The server's socket, its datagram loop, and the two threads that use the database for it. */
#ifndef PQB_HOST_SERVER_LISTENER_H
#define PQB_HOST_SERVER_LISTENER_H

#include "host/server/resources.h"

/* Start with {0}. */
typedef struct {
    coap_context_t *context;
    int socket;
    int bell;
    resource_state *state;
    char *url; /* coap://ADDR:PORT, with the port that was chosen */
    uint16_t port;
} listener;

/* Binds to "ADDR:PORT" or "[ADDR]:PORT". */
bool listener_open(listener *self, const char *address);

/* Opens the database. Until listener_start, a signal ends the process, even while this waits. */
bool listener_connect(listener *self, const char *location, key_watch *keys);

/* Starts the threads, to which `keys` and its server then belong. From then on SIGTERM and SIGINT
 * only end listener_run. */
bool listener_start(listener *self);

/* Waits for a datagram or for the threads, and sends every answer that is ready. */
bool listener_turn(listener *self, int milliseconds);
bool listener_run(listener *self);

/* False if a thread is stuck in the database. The process must then end without freeing anything.
 */
bool listener_stop(listener *self);
void listener_close(listener *self);
#define AUTO_LISTENER __attribute__((cleanup(listener_close))) listener

#endif
