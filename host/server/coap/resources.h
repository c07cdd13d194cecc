/* The CoAP resources. libcoap parses and sends messages, and cuts bodies into blocks. Its
 * block-wise mode must stay off: that keeps a record for each Request-Tag and each query, with no
 * limit, and sends blocks without asking for Echo. See "Inside" in docs/reference/server.md. */
#ifndef PQB_HOST_SERVER_COAP_RESOURCES_H
#define PQB_HOST_SERVER_COAP_RESOURCES_H

#include "host/server/coap/postponed.h"
#include "host/server/service/checkin_queue.h"
#include "host/server/service/rate_limit.h"
#include "host/server/service/upkeep.h"

/* What requests are answered from. It never uses the database itself. */
typedef struct resource_state {
    challenger challenges;
    failure_log failures;
    checkin_queue *checkins;
    upkeep *upkeep;
    rate_limit *limit;
    postponed_list postponed;
    upload_table uploads;
    short_reply_table short_replies;
} resource_state;

/* The state must outlive the context. */
bool resources_add(coap_context_t *context, resource_state *state);

#endif
