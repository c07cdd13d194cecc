/* Keeps from libcoap every datagram that is not a request or a ping of CoAP version 1.
 *
 * libcoap 4.3.1 answers some that RFC 7252 says to ignore, and takes class 7 for the signals of
 * CoAP over TCP. It retransmits its answers to those, which a forged address would receive. */
#ifndef PQB_HOST_SERVER_FILTER_H
#define PQB_HOST_SERVER_FILTER_H

#include <coap3/coap.h>

/* Filters this process's socket that is bound to `local`, and returns it; or -1, with errno. */
int filter_attach(const coap_address_t *local);

#endif
