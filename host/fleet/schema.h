/* Brings a database to the schema that this build uses. */
#ifndef PQB_HOST_FLEET_SCHEMA_H
#define PQB_HOST_FLEET_SCHEMA_H

#include "host/fleet/db.h"

/* migrations[N] turns version N into N + 1, and an empty database has version 0. */
typedef bool (*migration)(db *into);
extern const migration migrations[];
extern const int64_t schema_latest;

/* Fails if the database is neither empty nor a fleet's, or if it is newer than this build. */
bool schema_version(db *self, int64_t *version);

/* Replaces `*self` with a private copy at the latest version, and leaves the original unchanged. */
bool schema_upgrade_copy(db **self);

/* Runs every missing migration in one transaction. Several processes may do so at once. */
bool schema_upgrade(db *self);

#endif
