/* What the fleet does with a short check-in, whose bytes lib/format/short.h describes. */
#ifndef PQB_HOST_FLEET_SHORT_CHECKIN_H
#define PQB_HOST_FLEET_SHORT_CHECKIN_H

#include "host/fleet/checkin.h"

/* Only an accepted one changes anything, and only then does `response` mean anything. One that is
 * of no chain that this keeper holds, or is spent, is OUTCOME_UNREADABLE. */
checkin_outcome fleet_short_check_in(fleet *self, const chain_keeper *keeper,
                                     const uint8_t request[PQB_SHORT_SIZE], int64_t now,
                                     uint8_t response[PQB_SHORT_SIZE]);

#endif
