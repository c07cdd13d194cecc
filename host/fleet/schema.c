#include "host/fleet/schema.h"

#include <inttypes.h>

#include "host/util/error.h"

bool schema_version(db *self, int64_t *version) {
    int64_t all = 0;
    int64_t ours = 0;
    *version = 0;
    if (!db_count_tables(self, &all, &ours)) {
        return false;
    }
    if (ours == 0) {
        return all == 0 ||
               FAIL(STATUS_USAGE, "%s: it holds the tables of something other than a fleet",
                    db_name(self));
    }
    if (!DB_RUN(self, "SELECT schema_version FROM pqboot", DB_OUT(DB_TO_NUMBER(*version)))) {
        return false;
    }
    if (*version < 1) {
        return FAIL(STATUS_USAGE, "%s: it is damaged: its schema has no version", db_name(self));
    }
    return *version <= schema_latest ||
           FAIL(STATUS_USAGE,
                "%s: its schema has version %" PRId64 ", and this pqboot reads up to %" PRId64
                "; use a newer pqboot",
                db_name(self), *version, schema_latest);
}

/* Another process may have been first, so this looks again under the lock. */
static bool migrate(db *self) {
    int64_t version = 0;
    if (!schema_version(self, &version)) {
        return false;
    }
    for (; version < schema_latest; version++) {
        if (!migrations[version](self)) {
            return false;
        }
    }
    return DB_RUN(self, "UPDATE pqboot SET schema_version = $1", DB_IN(DB_NUMBER(version)));
}

bool schema_upgrade(db *self) {
    return db_begin(self, DB_EXCLUSIVE) && db_end(self, migrate(self));
}
