/* What the fleet does with a short check-in, whose bytes lib/format/short.h describes. */
#ifndef PQB_HOST_FLEET_SHORT_CHECKIN_H
#define PQB_HOST_FLEET_SHORT_CHECKIN_H

#include "host/fleet/checkin.h"

typedef struct {
    const uint8_t *request;
    uint8_t *response; /* it means something only if the check-in is accepted */
    /* Only an accepted one changes anything. One that is of no chain that this keeper holds, or is
     * spent, is OUTCOME_UNREADABLE. */
    checkin_outcome *outcome;
} short_checkin;

/* As fleet_check_in. Requests and responses have PQB_SHORT_SIZE bytes. */
void fleet_short_check_in(fleet *self, const chain_keeper *keeper, const short_checkin *checkins,
                          size_t count, int64_t now);

#endif
