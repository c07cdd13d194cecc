/* How often one address may check in. A gateway may speak for a great many devices, and they may
 * all wake at once, so the rate is generous and unused allowance is saved up. */
#ifndef PQB_HOST_SERVER_SERVICE_RATE_LIMIT_H
#define PQB_HOST_SERVER_SERVICE_RATE_LIMIT_H

#include <stdatomic.h>

#include "host/server/service/challenge.h"

enum {
    RATE_DEFAULT = 500,
    RATE_SAVED_SECONDS = 10,
    RATE_SLOTS = 4096,
};

/* Over UDP a short check-in's address may be forged. It is counted apart, so that whoever forges a
 * gateway's address cannot use up the allowance for full ones, to which devices fall back. */
typedef enum {
    ADDRESS_PROVEN,
    ADDRESS_CLAIMED,
} address_proof;

/* Start with the first field, and zeros. Only the server's loop changes it. */
typedef struct {
    uint32_t per_second; /* 0 for no limit */
    _Atomic uint64_t refused;
    /* When each allowance will be whole again. Addresses that hash alike share one. */
    double whole_at[ADDRESS_CLAIMED + 1][RATE_SLOTS];
} rate_limit;

/* Counts one check-in, unless it is one too many. An IPv6 /64 is one address. `now` is by
 * process_clock. */
bool rate_limit_admits(rate_limit *self, const challenger *hasher, const peer *from,
                       address_proof proof, double now);

#endif
