/* What the fleet does with a device's evidence. */
#ifndef PQB_HOST_FLEET_CHECKIN_H
#define PQB_HOST_FLEET_CHECKIN_H

#include "host/fleet/attest/evidence.h"
#include "host/fleet/chain.h"

typedef enum {
    OUTCOME_ACCEPTED,
    OUTCOME_UNREADABLE, /* it did not open, or held no token */
    OUTCOME_EXPIRED,    /* its nonce is too old, or not ours */
    OUTCOME_UNENROLLED,
    OUTCOME_REVOKED,
    OUTCOME_FORGED,
    OUTCOME_REPLAYED,
    OUTCOME_STALE,  /* the device has reported since it made this one */
    OUTCOME_FAILED, /* the server's own failure, which is recorded */
    OUTCOME_COUNT,
} checkin_outcome;

/* Appraises a token by the fleet's records alone: the device's enrolment, its factory software and
 * the releases. Of `asked`, only what the challenge demanded counts. */
bool fleet_appraise(const fleet *self, const fleet_device *device,
                    const uint8_t key[IDENTITY_KEY_SIZE], const evidence *token, expectation asked,
                    unsigned *failed);

/* What the fleet now knows of the device's last report, and would offer it: `next`, or NULL. */
chain_basis checkin_basis(const fleet *self, const fleet_device *device, const fleet_release *next);

/* Takes a check-in whose nonce is the server's own, and was made at that time. Only an accepted
 * one changes a report, and only then does `response` mean anything. It also begins a
 * chain, unless `start` is NULL. */
checkin_outcome fleet_check_in(fleet *self, const evidence *token, int64_t nonce_made, int64_t now,
                               const chain_start *start, pqb_response *response);

#endif
