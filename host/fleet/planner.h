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
    OBSTACLE_HALTED,
};

/* NULL for PQB_NO_FAILURE. */
const char *obstacle_name(obstacle what);
const char *obstacle_explanation(obstacle what);

/* Whether it only puts the step off, until an operator or a server does something. */
bool obstacle_is_delay(obstacle what);

/* How a plan tells which releases have chosen the device. All but the first stand for any device in
 * its situation, so they pass over releases' lists of devices. */
typedef enum {
    CHOSEN_TRULY,
    CHOSEN_BY_LOT,
    CHOSEN_IF_ANY, /* by each release that chooses anyone */
    CHOSEN_IF_ALL, /* only by those that choose everyone */
} choice_rule;

typedef struct {
    const fleet *fleet;
    const fleet_device *device;
    rejections rejected;
    device_state now;
    size_t first_step; /* no release before this one brings the device a newer bundle */
    choice_rule choice;
    const uint8_t *id; /* whose lots count: at first the device's */
} planner;

planner planner_for(const fleet *self, const fleet_device *device, rejections rejected);

/* Whether the device's lot falls within the release's share. */
bool release_draws(const fleet_release *release, const uint8_t id[PQB_DEVICE_ID_SIZE]);

/* Whether the release is on offer, and its class, targets and share take the device in. */
bool planner_includes(const planner *self, const fleet_release *release);

bool planner_runs(const planner *self, const fleet_release *release);

/* Whether the device runs something later. */
bool planner_is_past(const planner *self, const fleet_release *release);

/* Why no path leads to the release, or PQB_NO_FAILURE if one does. */
obstacle planner_obstacle(const planner *self, const fleet_release *release);

/* The release to offer, or NULL. */
const fleet_release *planner_next(const planner *self);

#endif
