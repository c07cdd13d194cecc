/* Brings a database to the schema that this build uses. */
#ifndef PQB_HOST_FLEET_SCHEMA_H
#define PQB_HOST_FLEET_SCHEMA_H

#include "host/fleet/db.h"

/* migrations[N] turns version N into N + 1, and an empty database has version 0. */
typedef bool (*migration)(db *into);
extern const migration migrations[];
extern const int64_t schema_latest;

/* Fails if the database is not a fleet's, or if its schema is newer than this build's. */
bool schema_version(db *self, int64_t *version);

/* Runs every missing migration in one transaction. Several processes may do so at once. */
bool schema_upgrade(db *self);

#endif
