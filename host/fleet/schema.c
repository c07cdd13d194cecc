#include "host/fleet/schema.h"

#include <inttypes.h>

#include "host/base/error.h"
#include "host/fleet/summaries.h"

bool schema_version(db *self, int64_t *version) {
    int64_t all = 0;
    int64_t ours = 0;
    *version = 0;
    if (!db_count_tables(self, &all, &ours)) {
        return false;
    }
    if (ours == 0) {
        return all == 0 ||
               FAIL(ERROR_INPUT,
                    "%s: it holds the tables of something other than a fleet, or is being restored",
                    db_name(self));
    }
    if (!DB_RUN(self, "SELECT schema_version FROM pqboot", DB_OUT(DB_TO_NUMBER(*version)))) {
        return false;
    }
    if (*version < 1) {
        return FAIL(ERROR_UNAVAILABLE, "%s: it is damaged: its schema has no version",
                    db_name(self));
    }
    return *version <= schema_latest ||
           FAIL(ERROR_INPUT,
                "%s: its schema has version %" PRId64 ", and this pqboot reads up to %" PRId64
                "; use a newer pqboot",
                db_name(self), *version, schema_latest);
}

static bool migrate(db *self, int64_t from, int64_t to) {
    for (int64_t version = from; version < to; version++) {
        if (!migrations[version](self)) {
            return false;
        }
    }
    return DB_RUN(self, "UPDATE pqboot SET schema_version = $1", DB_IN(DB_NUMBER(to)));
}

static bool migrate_to_latest(db *self, int64_t from) {
    return migrate(self, from, schema_latest) && summaries_fill(self);
}

/* Another process may have been first, so this looks again under the lock. */
bool schema_upgrade(db *self) {
    int64_t version = 0;
    return db_begin(self, DB_EXCLUSIVE) &&
           db_end(self, schema_version(self, &version) && migrate_to_latest(self, version));
}

static bool fill_copy(db *from, db *copy) {
    int64_t version = 0;
    return schema_version(from, &version) && db_begin(copy, DB_EXCLUSIVE) &&
           db_end(copy, migrate(copy, 0, version) && db_copy(from, copy) &&
                            migrate_to_latest(copy, version));
}

bool schema_upgrade_copy(db **self) {
    db *copy = db_open_scratch(db_name(*self));
    const bool done =
        copy != NULL && db_begin(*self, DB_SNAPSHOT) && db_end(*self, fill_copy(*self, copy));
    db_close(self);
    *self = copy;
    return done;
}
