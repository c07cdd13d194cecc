/* Devices that differ only in their ids, names, batteries and times are in one situation. Whatever
 * is planned for one of them holds for all, so a fleet is counted by its situations, which are few.
 */
#ifndef PQB_HOST_FLEET_SITUATIONS_H
#define PQB_HOST_FLEET_SITUATIONS_H

#include "host/fleet/planner.h"

typedef struct {
    device_id example;
    int64_t id;
    int64_t devices;
} situation;

/* Each may change the plan's `choice` and `id`, and use the database. */
typedef bool plan_visit(void *context, planner *plan);
typedef struct {
    bool (*visit)(void *context, planner *example, const situation *which);
    void *context;
} situation_visitor;

/* Call all of these inside a snapshot. */

/* Plans for each of the devices. Their ids must be in order. */
bool devices_visit(fleet *self, const device_id *ids, size_t count, plan_visit *visit,
                   void *context);

/* Appends every situation that some device is in. */
bool situations_list(fleet *self, buffer *situations);
bool situations_visit_listed(fleet *self, const buffer *situations, situation_visitor visitor);

/* Both in one. */
bool situations_visit(fleet *self, situation_visitor visitor);

#endif
