/* Keeps from libcoap every datagram that is not a request or a ping of CoAP version 1.
 *
 * libcoap 4.3.1 answers some that RFC 7252 says to ignore, and takes class 7 for the signals of
 * CoAP over TCP. It retransmits its answers to those, which a forged address would receive, and
 * lets one shrink the largest message that it takes from that address. */
#ifndef PQB_HOST_SERVER_COAP_FILTER_H
#define PQB_HOST_SERVER_COAP_FILTER_H

#include <stdbool.h>

/* Sets errno if it fails. */
bool filter_attach(int socket);

#endif
