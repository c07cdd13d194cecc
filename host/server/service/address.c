#include "host/server/service/address.h"

#include <netdb.h>
#include <stdlib.h>

bool address_resolve(const char *text, socket_address *address) {
    const char *colon = strrchr(text, ':');
    const char *port = colon != NULL ? colon + 1 : "";
    const int length = colon != NULL ? (int)(colon - text) : 0;
    const int bracket = length >= 2 && text[0] == '[' && text[length - 1] == ']';
    AUTO_TEXT host = text_format("%.*s", length - 2 * bracket, text + bracket);
    if (*host == '\0' || (!bracket && strchr(host, ':') != NULL) || *port == '\0' ||
        strspn(port, "0123456789") != strlen(port) || strtoul(port, NULL, 10) > UINT16_MAX) {
        return FAIL(ERROR_INPUT,
                    "the address '%s' is not ADDR:PORT, as in 127.0.0.1:5683 or [::]:5683", text);
    }
    const struct addrinfo hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    const int result = getaddrinfo(host, port, &hints, &found);
    if (result != 0) {
        return FAIL(result == EAI_AGAIN ? ERROR_UNAVAILABLE : ERROR_INPUT,
                    "cannot listen on %s: %s", text, gai_strerror(result));
    }
    *address = (socket_address){.size = found->ai_addrlen};
    memcpy(&address->six, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

char *address_url(const char *scheme, const char *text, uint16_t port) {
    return text_format("%s://%.*s:%u", scheme, (int)(strrchr(text, ':') - text), text, port);
}

bool address_is_loopback(const socket_address *address) {
    return address->any.sa_family == AF_INET6
               ? IN6_IS_ADDR_LOOPBACK(&address->six.sin6_addr)
               : ntohl(address->four.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

peer address_peer(const struct sockaddr *address) {
    socket_address copy = {.six = {0}};
    const bool is_six = address->sa_family == AF_INET6;
    memcpy(&copy.six, address, is_six ? sizeof copy.six : sizeof copy.four);
    const uint16_t port = ntohs(is_six ? copy.six.sin6_port : copy.four.sin_port);
    peer result = {{0}};
    if (is_six) {
        memcpy(result.bytes, &copy.six.sin6_addr, 16);
        memcpy(result.bytes + 16, &copy.six.sin6_scope_id, 4);
    } else {
        /* As IPv6 maps it, so that servers on either kind of socket agree. */
        memset(result.bytes + 10, 0xFF, 2);
        memcpy(result.bytes + 12, &copy.four.sin_addr, 4);
    }
    memcpy(result.bytes + 20, &port, sizeof port);
    return result;
}
