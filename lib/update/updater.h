/* What the parts of an update share. */
#ifndef PQB_LIB_UPDATE_UPDATER_H
#define PQB_LIB_UPDATE_UPDATER_H

#include "lib/store/store.h"
#include "lib/verify/verifier.h"

/* Set the first group, and zero the rest. */
typedef struct {
    pqb_device *device;
    pqb_store *store;
    pqb_verifier *verifier;
    bool recovery; /* serial recovery is asked for, so no update may begin or stay on trial */

    /* What has happened since the reset. */
    uint8_t event; /* pqb_update_event */
    bool admission_ran;
    bool moved; /* an image was moved into the primary slot */
} pqb_updater;

#endif
