/* The threat levels that operators set for a fleet, a class or a device. */
#ifndef PQB_HOST_FLEET_THREATS_H
#define PQB_HOST_FLEET_THREATS_H

#include "host/fleet/fleet.h"

/* An operator's threat level. The scopes are stored, and the narrowest applies. */
typedef enum {
    SCOPE_DEVICE,
    SCOPE_CLASS,
    SCOPE_FLEET,
} threat_scope;

typedef struct {
    int64_t scope;
    uint8_t subject[16]; /* an id, a class or zeros */
    int64_t level;
    int64_t revision; /* the fleet's, when it was set; 0 if no level is set */
} threat_order;

typedef struct {
    threat_scope scope;
    device_ref device;                     /* for SCOPE_DEVICE */
    uint8_t product_class[PQB_CLASS_SIZE]; /* for SCOPE_CLASS */
    pqb_threat level;
    bool clear; /* takes the scope's level away, in place of setting one */
    bool dry_run;
    int64_t *touched; /* optional: takes the number of devices for which this scope decides */
} threat_request;

/* Sets no level for a device that is not enrolled, or for a class that no device has. */
bool fleet_set_threat(fleet *self, const threat_request *request);

/* For fleet_refresh. */
bool threats_load(fleet *self);

/* The order that applies to a device, or zeros. */
threat_order threat_for(const fleet *self, const fleet_device *device);

/* Takes what a check-in says of the stored level into the device's report. Returns the level for
 * its response, or PQB_THREAT_UNCHANGED. */
uint8_t threat_decide(const fleet *self, fleet_device *device, uint32_t stored, bool raised);

/* Appends every threat_order, the broadest first. */
bool threats_list(fleet *self, buffer *orders);

#endif
