/* The application's half of the short check-in: it carries what lies in the pqb_short_slot. */
#ifndef PQB_CLIENT_SHORT_H
#define PQB_CLIENT_SHORT_H

#include "pqboot/app_board.h"
#include "pqboot/coap.h"

static inline pqb_short_slot *pqb_short_slot_of_board(void) {
    return &pqb_board.shared->app_state.short_checkin;
}

/* Whether there is a chain, but the bootloader must be asked for a request. */
bool pqb_short_needs_request(void);

/* An asking call, as those of pqboot/app_service.h are. Its answer is empty. */
pqb_err pqb_short_ask(void);

/* Sends the request, if one is ready, and never again afterwards. Unless it fails, `settled` says
 * whether that was enough. If not, a full check-in must follow. */
pqb_err pqb_short_check_in(pqb_coap *coap, bool *settled);

#endif
