/* Refusing devices' check-ins, and accepting them again. */
#ifndef PQB_HOST_FLEET_REVOCATION_H
#define PQB_HOST_FLEET_REVOCATION_H

#include "host/fleet/fleet.h"

typedef struct {
    const device_ref *devices;
    size_t count;
    bool undo; /* accepts them again, also any that were found to be cloned */
    bool dry_run;
    int64_t *touched; /* optional: takes the number of devices that change */
} revoke_request;

/* Changes no device unless all are enrolled. */
bool fleet_revoke(fleet *self, const revoke_request *request);

#endif
