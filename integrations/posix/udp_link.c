#include "pqboot/udp_link.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/poll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
    LONGEST_WAIT_MS = 0x7FFFFFFF
};

/* The socket is connected, so the stack drops what anyone else sends. */
static int connect_anew(const pqb_udp_link *udp) {
    struct sockaddr_storage server;
    memcpy(&server, udp->address, udp->address_size);
    const int fresh = socket(server.ss_family, SOCK_DGRAM, 0);
    if (fresh >= 0 &&
        connect(fresh, (const struct sockaddr *)&server, (socklen_t)udp->address_size) != 0) {
        close(fresh);
        return -1;
    }
    return fresh;
}

/* Keeps the first of the host's addresses that a socket can be connected to, and gives that. */
static int find_server(pqb_udp_link *udp) {
    const struct addrinfo hints = {.ai_socktype = SOCK_DGRAM};
    struct addrinfo *found = NULL;
    char service[sizeof "65535"];
    int fresh = -1;
    (void)snprintf(service, sizeof service, "%u", (unsigned)udp->port);
    if (udp->host == NULL || udp->host[0] == '\0' || udp->port == 0 ||
        (udp->go_online != NULL && !udp->go_online()) ||
        getaddrinfo(udp->host, service, &hints, &found) != 0) {
        return -1;
    }
    for (const struct addrinfo *at = found; at != NULL && fresh < 0; at = at->ai_next) {
        if (at->ai_addrlen <= sizeof udp->address) {
            udp->address_size = (uint32_t)at->ai_addrlen;
            memcpy(udp->address, at->ai_addr, udp->address_size);
            fresh = connect_anew(udp);
        }
    }
    freeaddrinfo(found);
    return fresh;
}

static void replace_socket(pqb_udp_link *udp, int fresh) {
    if (udp->socket >= 0) {
        close(udp->socket);
    }
    udp->socket = fresh;
}

/* Opening before closing makes sure of another port. If that fails, the link is down until the next
 * transfer: keeping the old port would tie this transfer to the last. */
static void renew(void *context) {
    pqb_udp_link *udp = context;
    replace_socket(udp, udp->socket >= 0 ? connect_anew(udp) : find_server(udp));
}

/* Whether the error costs one datagram, which the client then sends again. A refusal is one: the
 * server may be restarting, and anyone can forge it. */
static bool is_passing(int error) {
    return error == EAGAIN || error == EINTR || error == ENOMEM || error == ENOBUFS ||
           error == ECONNREFUSED;
}

static bool send_datagram(void *context, const uint8_t *datagram, uint32_t size) {
    const pqb_udp_link *udp = context;
    return udp->socket >= 0 && (send(udp->socket, datagram, size, 0) >= 0 || is_passing(errno));
}

/* A datagram that does not fit spills into one more byte. Not every stack reports MSG_TRUNC. */
static ssize_t take_datagram(int from, void *datagram, uint32_t capacity) {
    uint8_t spill = 0;
    struct iovec parts[] = {{datagram, capacity}, {&spill, 1}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
    return recvmsg(from, &message, MSG_DONTWAIT);
}

static bool receive_datagram(void *context, uint8_t *datagram, uint32_t capacity,
                             uint32_t timeout_ms, uint32_t *size) {
    const pqb_udp_link *udp = context;
    struct pollfd awaited = {.fd = udp->socket, .events = POLLIN};
    *size = 0;
    if (udp->socket < 0) {
        return false;
    }
    ssize_t got =
        poll(&awaited, 1, timeout_ms < LONGEST_WAIT_MS ? (int)timeout_ms : LONGEST_WAIT_MS);
    if (got > 0) {
        got = take_datagram(udp->socket, datagram, capacity);
    }
    if (got < 0) {
        return is_passing(errno);
    }
    *size = (size_t)got <= capacity ? (uint32_t)got : 0;
    return true;
}

static uint32_t milliseconds(void *context) {
    struct timespec now;
    (void)context;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)now.tv_sec * 1000 + (uint32_t)(now.tv_nsec / 1000000);
}

const pqb_link *pqb_udp_link_open(pqb_udp_link *udp, const char *host, uint16_t port,
                                  bool (*go_online)(void)) {
    *udp = (pqb_udp_link){.link = {send_datagram, receive_datagram, milliseconds, renew, udp},
                          .host = host,
                          .port = port,
                          .go_online = go_online,
                          .socket = -1};
    return &udp->link;
}

void pqb_udp_link_close(pqb_udp_link *udp) {
    udp->host = NULL;
    replace_socket(udp, -1);
}
