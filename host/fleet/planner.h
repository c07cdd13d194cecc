/* Finds a device's path to the newest release that is meant for it. Each step is one that its
 * bootloader admits, and on none does its version or its counter fall. Nothing here touches the
 * database. */
#ifndef PQB_HOST_FLEET_PLANNER_H
#define PQB_HOST_FLEET_PLANNER_H

#include "host/fleet/admission.h"

/* Why a step is not taken: a pqb_err, or one of these. */
typedef uint32_t obstacle;
enum {
    OBSTACLE_SERVER_KEY = 0xF001, /* the device could not check in afterwards */
    OBSTACLE_DAMAGED,
};

/* NULL for PQB_NO_FAILURE. */
const char *obstacle_name(obstacle what);
const char *obstacle_explanation(obstacle what);

typedef struct {
    const fleet *fleet;
    const fleet_device *device;
    rejections rejected;
    device_state now;
} planner;

planner planner_for(const fleet *self, const fleet_device *device, rejections rejected);

/* Whether the release is on offer, and its class and percentage take the device in. */
bool rollout_includes(const fleet_release *release, const fleet_device *device);

bool planner_runs(const planner *self, const fleet_release *release);

/* Whether the device runs something later. */
bool planner_is_past(const planner *self, const fleet_release *release);

/* Why no path leads to the release, or PQB_NO_FAILURE if one does. */
obstacle planner_obstacle(const planner *self, const fleet_release *release);

/* The release to offer, or NULL. */
const fleet_release *planner_next(const planner *self);

#endif
