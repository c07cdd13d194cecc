/* The addresses that a server listens on, and those that its peers come from. */
#ifndef PQB_HOST_SERVER_SERVICE_ADDRESS_H
#define PQB_HOST_SERVER_SERVICE_ADDRESS_H

#include <netinet/in.h>

#include "host/server/service/challenge.h"

typedef struct {
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    };
    socklen_t size;
} socket_address;

/* Reads "ADDR:PORT" or "[ADDR]:PORT". */
bool address_resolve(const char *text, socket_address *address);

/* "SCHEME://ADDR:PORT", with the ADDR of a text that address_resolve took. The caller frees it. */
char *address_url(const char *scheme, const char *text, uint16_t port);

bool address_is_loopback(const socket_address *address);

peer address_peer(const struct sockaddr *address);

#endif
