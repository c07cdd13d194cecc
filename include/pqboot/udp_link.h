/* A link over a UDP socket, for a system with BSD sockets. The ESP-IDF component has it; elsewhere,
 * compile integrations/posix/udp_link.c. */
#ifndef PQBOOT_UDP_LINK_H
#define PQBOOT_UDP_LINK_H

#include "pqboot/language.h"
#include "pqboot/link.h"

PQB_BEGIN_DECLS

enum {
    PQB_UDP_DEFAULT_PORT = 5683
};

/* Its fields are private. */
typedef struct {
    pqb_link link;
    const char *host;
    uint16_t port;
    bool (*go_online)(void);
    int socket;
    uint32_t address_size;
    uint32_t address[8];
} pqb_udp_link;

/* Gives a link for pqb_ota_init. `host` is a name or a numeric address, and must last as long as
 * the link.
 *
 * Nothing is done until a transfer begins, since some of a check-in's restarts need no radio. Then
 * the link calls `go_online`, unless that is NULL, and looks the host up. If either fails, the link
 * is down, and tries both again at the next transfer. */
const pqb_link *pqb_udp_link_open(pqb_udp_link *udp, const char *host, uint16_t port,
                                  bool (*go_online)(void));

/* Closes the socket. The link is down from then on. */
void pqb_udp_link_close(pqb_udp_link *udp);

PQB_END_DECLS

#endif
