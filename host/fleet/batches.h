/* A change to many devices, in transactions that are short enough for check-ins to get between. */
#ifndef PQB_HOST_FLEET_BATCHES_H
#define PQB_HOST_FLEET_BATCHES_H

#include "host/fleet/audit.h"

typedef struct {
    size_t count;
    bool (*step)(fleet *self, void *context, size_t index);
    void *context;
    const audit_entry *entry; /* optional: it is recorded with the first batch */
} batched_change;

/* A failure takes back only its own batch, and says how far the change came. So check the whole
 * first, and make a step harmless to repeat. */
bool fleet_in_batches(fleet *self, const batched_change *change);

#endif
