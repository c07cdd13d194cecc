/* The three CoAP resources. libcoap parses and sends messages. Its own block-wise mode is off,
 * since that holds a whole body for each peer. */
#ifndef PQB_HOST_SERVER_RESOURCES_H
#define PQB_HOST_SERVER_RESOURCES_H

#include "host/server/checkin_queue.h"
#include "host/server/postponed.h"
#include "host/server/upkeep.h"

/* What the datagram loop answers from. It never uses the database itself. */
typedef struct resource_state {
    stamper stamps;
    trouble log;
    checkin_queue checkins;
    upkeep upkeep;
    postponed_list postponed;
    upload_table uploads;
} resource_state;

/* The state must outlive the context. */
bool resources_add(coap_context_t *context, resource_state *state);

#endif
