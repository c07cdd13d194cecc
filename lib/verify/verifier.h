/* Checking reads the flash and a state, and returns a verdict. It stores nothing. This is all that
 * it remembers from one check of a boot to the next. */
#ifndef PQB_LIB_VERIFY_VERIFIER_H
#define PQB_LIB_VERIFY_VERIFIER_H

#include "lib/format/state.h"
#include "lib/store/ticket.h"

/* Set the first two, and zero the rest. */
typedef struct {
    pqb_device *device;
    const pqb_state *state; /* what images and bundles are judged against */

    /* PQB_VALID while the last image judged is the primary slot's, and has passed. It is reached
     * apart from the result that the judgement returns, and a start needs both. */
    pqb_verdict cleared;
    pqb_wake_program wake; /* of the last image judged */

    uint32_t staged_at; /* the flash offset of the last bundle that was offered */
    uint8_t trusted_slot;
    uint8_t trusted[32]; /* the digest of the stored bundle last checked against the root key */
} pqb_verifier;

#endif
