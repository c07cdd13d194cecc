/* The log of every change to a fleet, and who made it. Nothing is ever taken out of it. */
#ifndef PQB_HOST_FLEET_AUDIT_H
#define PQB_HOST_FLEET_AUDIT_H

#include "host/fleet/listing.h"

/* Who makes the changes that no person asked for. */
#define ACTOR_FLEET "pqboot"

typedef struct {
    const char *action;  /* one word: "release", "halt", "enroll" */
    const char *subject; /* "release 2", a device's id */
    const char *detail;  /* in words; or NULL */
    const char *actor;   /* NULL for the fleet's `actor` */
} audit_entry;

/* Its `actor`, or "unknown". */
const char *fleet_actor(const fleet *self);

/* Call it in the transaction that makes the change, after fleet_raise_revision or audit_lock. */
bool audit_record(fleet *self, const audit_entry *entry);

/* Keeps others from the log until the transaction ends. */
bool audit_lock(fleet *self);

/* Items are {"number", "time", "actor", "action", "subject", "detail"}, the newest first. */
json_t *fleet_audit_page(fleet *self, page_request page);

#endif
