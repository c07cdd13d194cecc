/* The update client's requests over an application's own HTTP, in place of CoAP. */
#ifndef PQB_CLIENT_HTTP_H
#define PQB_CLIENT_HTTP_H

#include <stddef.h>

#include "client/coap_message.h"
#include "pqboot/coap.h"

/* Whether pqb_http_link_open made it. */
static inline bool pqb_http_is_link(const pqb_link *link) {
    return link->send == NULL;
}

/* As pqb_coap_fetch. */
pqb_err pqb_http_fetch(const pqb_link *link, const pqb_coap_request *request);

/* As pqb_coap_exchange, for a POST. The response has only a code and a payload. */
pqb_err pqb_http_exchange(pqb_coap *coap, const pqb_coap_message *request,
                          pqb_coap_message *response);

#endif
