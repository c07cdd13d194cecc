/* The request to install a downloaded release. It may wait for the battery over many power-ons, so
 * a note beside it, in flash, says which release it is for. Whatever withdraws or fulfils a request
 * erases the note with it, and a file that was staged by other means has none. */
#ifndef PQB_CLIENT_PENDING_H
#define PQB_CLIENT_PENDING_H

#include "pqboot/ota.h"

/* A write that lost power can leave bits which read differently each time. What reads right this
 * many times counts as written. */
enum {
    PQB_STEADY_READS = 32
};

/* Ends the staging of an offer, and requests its install. All three may overwrite ota->chunk. */
pqb_err pqb_pending_request(pqb_ota *ota, const pqb_offer *offer);

/* Whether the install of this offer is requested. */
bool pqb_pending_is(pqb_ota *ota, const pqb_offer *offer);

/* Cancels the request for any other release than the one that is on offer now, if one is. */
pqb_err pqb_pending_cancel_other(pqb_ota *ota, const pqb_offer *offer);

#endif
