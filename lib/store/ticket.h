/* The ticket, in hidden retention RAM, with which a wake runs a wake program and checks nothing
 * else. It holds no key. See docs/guides/wake-programs.md. */
#ifndef PQB_LIB_STORE_TICKET_H
#define PQB_LIB_STORE_TICKET_H

#include "lib/crypto/poly1305.h"
#include "lib/format/wake_program.h"
#include "lib/store/device.h"

enum {
    PQB_TICKET_WATCHES = 4,
    PQB_TICKET_WATCH_SIZE = 16,
};

typedef struct {
    /* Flash offsets. The bytes there are sealed too, so a change to them voids the ticket. */
    uint32_t watched[PQB_TICKET_WATCHES];
    uint32_t offset; /* of the program, in the primary slot */
    uint32_t rank;
    uint32_t counter;
    uint16_t size;          /* of the program; 0 in a ticket that is wiped */
    uint16_t battery_limit; /* the least level at which the policy wants more than a seal */
    uint16_t wakes;
    uint16_t watchdog_seconds;
    uint32_t used; /* of the wakes. The one field that changes, and so the last. */
} pqb_ticket;

/* A program that the check of an image has read. The tag is a secret. */
typedef struct {
    uint32_t offset;
    uint32_t size; /* 0 if the image has none */
    uint8_t tag[PQB_POLY1305_TAG_SIZE];
} pqb_wake_program;

/* Starts the Poly1305 of a program, which gives its tag. */
void pqb_ticket_begin_tag(pqb_poly1305_state *poly1305, const pqb_device *device);

/* Seals a ticket together with its program, and leaves it in retention RAM. */
void pqb_ticket_issue(pqb_device *device, const pqb_ticket *ticket,
                      const uint8_t tag[PQB_POLY1305_TAG_SIZE]);

/* The ticket as it lies there, which is not authenticated. All zeros if there is none. */
void pqb_ticket_peek(const pqb_device *device, pqb_ticket *ticket);

/* One use of a ticket. */
typedef struct {
    pqb_ticket ticket;
    /* Reached apart from what pqb_ticket_use returns. A start needs both. */
    pqb_verdict cleared;
} pqb_ticket_pass;

/* Takes the application's request. PQB_VALID means that the ticket allows this wake, which is now
 * counted, and that `ram` holds its program. Otherwise the boot must be full. */
pqb_verdict pqb_ticket_use(pqb_device *device, const pqb_inputs *inputs, const pqb_wake_ram *ram,
                           pqb_ticket_pass *pass);

#endif
