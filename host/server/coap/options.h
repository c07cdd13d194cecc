/* The options of a request (RFC 7252, section 5.4). */
#ifndef PQB_HOST_SERVER_COAP_OPTIONS_H
#define PQB_HOST_SERVER_COAP_OPTIONS_H

#include <coap3/coap.h>

#include "host/image/container.h"
#include "host/server/coap/uploads.h"

/* Its data is NULL if the option is absent. */
span option_value(const coap_pdu_t *request, coap_option_num_t number);

/* -1 if the option is absent. */
int64_t option_number(const coap_pdu_t *request, coap_option_num_t number);

/* RFC 7959, section 2.2. False for the reserved size. An absent option is block 0 of 1024 bytes. */
bool option_block(const coap_pdu_t *request, coap_option_num_t number, bool *present,
                  coap_block_t *block);

/* Puts every Request-Tag in a key that has none. False if they do not fit. */
bool option_tags(const coap_pdu_t *request, upload_key *key);

/* False for a critical option that this server does not act on, or that is wrongly repeated.
 * libcoap refuses only those that it has never heard of. */
bool options_are_understood(const coap_pdu_t *request);

#endif
