/* Requests whose answers wait for another thread. Each is answered in its acknowledgement, only
 * later, so that a device sends and receives no more than it otherwise would. */
#ifndef PQB_HOST_SERVER_COAP_POSTPONED_H
#define PQB_HOST_SERVER_COAP_POSTPONED_H

#include "host/server/coap/exchange.h"

enum {
    MAX_POSTPONED = 256
};

typedef struct {
    coap_session_t *session;
    coap_pdu_t *reply; /* so far, its header and token */
    exchange exchange;
} postponed;

/* Start with zeros. */
typedef struct {
    postponed *items[MAX_POSTPONED];
    size_t count;
} postponed_list;

/* Whether this is a retransmission of a request that waits. */
bool postponed_has(const postponed_list *self, const coap_session_t *session,
                   const coap_pdu_t *request);

/* If the list is full the request is dropped, and its sender will repeat it. */
void postponed_add(postponed_list *self, coap_session_t *session, const exchange *waiting);

/* Resumes each, and sends the answers that are ready. */
void postponed_resume(postponed_list *self);

void postponed_free(postponed_list *self);

#endif
