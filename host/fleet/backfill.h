/* The migration that lets the fleet plan: see migrations.c. */
#ifndef PQB_HOST_FLEET_BACKFILL_H
#define PQB_HOST_FLEET_BACKFILL_H

#include "host/fleet/db.h"

/* Adds the keys of releases and of factory bundles, extracts, aliases, strikes and each device's
 * history. What it needs to know of a release, it reads from the stored file. */
bool add_planning_records(db *into);

#endif
