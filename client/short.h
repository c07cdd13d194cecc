/* The application's half of the short check-in: it carries what lies in the pqb_short_slot. */
#ifndef PQB_CLIENT_SHORT_H
#define PQB_CLIENT_SHORT_H

#include <stddef.h>

#include "lib/format/short.h"
#include "pqboot/app_board.h"
#include "pqboot/coap.h"

static inline pqb_short_slot *pqb_short_slot_of_board(void) {
    return &pqb_board.shared->app_state.short_checkin;
}

/* Whether an order that changes the threat level waits for the next full boot. */
static inline bool pqb_short_order_is_urgent(void) {
    const pqb_short_slot *slot = pqb_short_slot_of_board();
    return slot->state == PQB_SHORT_ANSWERED &&
           slot->exchange.message[offsetof(pqb_short_response, reply.changes_threat)] != 0;
}

/* Whether there is a chain, but the bootloader must be asked for a request. */
bool pqb_short_needs_request(void);

/* An asking call, as those of pqboot/app_service.h are. Its answer is empty. */
pqb_err pqb_short_ask(void);

/* Sends the request, if one is ready, and never again afterwards. Unless it fails, `settled` says
 * whether that was enough. If not, a full check-in must follow. */
pqb_err pqb_short_check_in(pqb_coap *coap, bool *settled);

#endif
