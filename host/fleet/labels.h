/* Devices' names and tags. Both are UTF-8 with no control characters, and are kept as they were
 * typed. Letter case does not tell two apart. A tag has no comma or semicolon. */
#ifndef PQB_HOST_FLEET_LABELS_H
#define PQB_HOST_FLEET_LABELS_H

#include "host/fleet/fleet.h"

typedef struct {
    device_ref device;
    const char *name;   /* NULL keeps it, and "" takes it away */
    bool clears_tags;   /* first */
    const char *remove; /* each is NULL, or tags with commas between them */
    const char *add;
} label_change;

typedef struct {
    const label_change *changes;
    size_t count;
    bool dry_run;
} label_request;

/* Checks every change before it makes any. `touched` takes the number of devices that differ. */
bool fleet_label(fleet *self, const label_request *request, int64_t *touched);

/* Finds the one device that has this name. `found` is false if none has, and it fails if several
 * have. */
bool device_named(fleet *self, const char *name, device_ref *device, bool *found);

#endif
