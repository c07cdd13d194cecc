/* What an application gives the update client: a way to exchange datagrams with one server, and a
 * clock. Datagrams may be lost, repeated or reordered. */
#ifndef PQBOOT_LINK_H
#define PQBOOT_LINK_H

#include <stdbool.h>
#include <stdint.h>

#include "pqboot/language.h"

PQB_BEGIN_DECLS

/* `send` and `receive` return false if the link is down, which ends a transfer at once. */
typedef struct {
    bool (*send)(void *context, const uint8_t *datagram, uint32_t size);
    /* Waits at most `timeout_ms`. `size` is 0 if nothing came, or if it did not fit. */
    bool (*receive)(void *context, uint8_t *datagram, uint32_t capacity, uint32_t timeout_ms,
                    uint32_t *size);
    uint32_t (*milliseconds)(void *context); /* since any moment; it may wrap */
    /* Optional: a transfer begins, so take a new source port, or a new address. */
    void (*renew)(void *context);
    void *context;
} pqb_link;

/* Starts the board's own link, on a port that has a driver for one. NULL if it is not fitted. */
const pqb_link *pqb_board_link(void);

PQB_END_DECLS

#endif
