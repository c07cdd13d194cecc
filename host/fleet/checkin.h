/* What the fleet does with a device's evidence. */
#ifndef PQB_HOST_FLEET_CHECKIN_H
#define PQB_HOST_FLEET_CHECKIN_H

#include "host/fleet/attest/evidence.h"
#include "host/fleet/chain.h"
#include "host/fleet/checkin_batch.h"

/* Appraises a token by the fleet's records alone: the device's enrolment, its factory software and
 * the releases. Of `asked`, only what the challenge demanded counts. */
bool fleet_appraise(const fleet *self, const fleet_device *device,
                    const uint8_t key[IDENTITY_KEY_SIZE], const evidence *token, expectation asked,
                    unsigned *failed);

/* What the fleet now knows of the device's last report, and would offer it: `next`, or NULL. */
chain_basis checkin_basis(const fleet *self, const fleet_device *device, const fleet_release *next);

typedef struct {
    const evidence *token; /* whose nonce is the server's own */
    int64_t nonce_made;
    const chain_start *start;

    checkin_outcome outcome; /* only an accepted one changes a report */
    pqb_response response;   /* and only then does this mean anything */
} full_checkin;

/* Takes up to CHECKINS_TOGETHER. It holds the fleet's turn while it needs that. */
void fleet_check_in(fleet *self, full_checkin *checkins, size_t count, int64_t now);

#endif
