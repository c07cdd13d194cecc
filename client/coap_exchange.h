/* One request and its response, over a link that loses, repeats and reorders (RFC 7252, section 4).
 */
#ifndef PQB_CLIENT_COAP_EXCHANGE_H
#define PQB_CLIENT_COAP_EXCHANGE_H

#include "client/coap_message.h"
#include "pqboot/coap.h"

/* Gives up to 32 random bytes, and replaces the seed, so that it cannot give them again. */
void pqb_coap_random(pqb_coap *coap, void *out, uint32_t size);

/* Gives the request its type, id, token and Echo, and answers the server's Echo challenges. The
 * response may have any code, and is valid until the next exchange. */
pqb_err pqb_coap_exchange_within(pqb_coap *coap, const pqb_coap_message *request,
                                 pqb_coap_message *response, uint32_t patience_ms);

/* The same, with all the patience that the settings give. */
pqb_err pqb_coap_exchange(pqb_coap *coap, const pqb_coap_message *request,
                          pqb_coap_message *response);

#endif
