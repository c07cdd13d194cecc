/* The three CoAP resources. libcoap parses and sends messages. Its own block-wise mode is off,
 * since that holds a whole body for each peer. */
#ifndef PQB_HOST_SERVER_RESOURCES_H
#define PQB_HOST_SERVER_RESOURCES_H

#include <coap3/coap.h>

#include "host/server/server.h"
#include "host/server/uploads.h"

typedef struct {
    server *server;
    upload_table *uploads;
} resource_state;

/* The state must outlive the context. */
bool resources_add(coap_context_t *context, resource_state *state);

#endif
