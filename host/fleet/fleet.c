/* Opening a fleet, and keeping what is held of it in memory up to date. */
#include "host/fleet/fleet.h"

#include <inttypes.h>
#include <openssl/rand.h>
#include <stdlib.h>
#include <time.h>

#include "host/fleet/schema.h"
#include "host/fleet/server_keys.h"
#include "host/fleet/settings.h"
#include "host/fleet/threats.h"
#include "host/image/keys/key.h"

enum {
    NO_REVISION = -1
};

static bool take_up(fleet *self, db_use use) {
    int64_t version = 0;
    if (!schema_version(self->db, &version)) {
        return false;
    }
    if (version == 0 && (use == DB_READ || use == DB_EXISTING)) {
        return FAIL(ERROR_INPUT, "%s: it holds no fleet; 'pqboot enroll' starts one",
                    db_name(self->db));
    }
    const bool is_latest = version == schema_latest;
    return (use == DB_READ ? is_latest || schema_upgrade_copy(&self->db)
                           : db_share(self->db) && (is_latest || schema_upgrade(self->db))) &&
           fleet_refresh(self);
}

bool fleet_open(fleet *self, const char *location, db_use use) {
    buffer memory = {0};
    self->boards = (buffer *)buffer_extend(&memory, 0, sizeof *self->boards);
    self->db = db_open(location, use);
    return self->db != NULL && take_up(self, use);
}

bool fleet_recover(fleet *self) {
    return take_up(self, DB_EXISTING);
}

void fleet_close(fleet *self) {
    db_close(&self->db);
    buffer_free(&self->memory);
    buffer_free(&self->indexes);
    buffer_free(&self->targets);
    buffer_free(&self->aliases);
    buffer_free(&self->server_keys);
    buffer_free(&self->threats);
    pseudonym_index_free(&self->pseudonyms);
    if (self->boards != NULL) {
        buffer_free(self->boards);
        free(self->boards);
    }
    OPENSSL_cleanse(self, sizeof *self);
}

bool fleet_read_edition(fleet *self, fleet_edition *edition) {
    *edition = (fleet_edition){0};
    return DB_RUN(self->db, "SELECT schema_version, revision, secret FROM pqboot",
                  DB_OUT(DB_TO_NUMBER(edition->schema_version), DB_TO_NUMBER(edition->revision),
                         DB_TO_BYTES(self->secret)));
}

bool fleet_load_edition(fleet *self, const fleet_edition *edition) {
    if (edition->schema_version != schema_latest) {
        return FAIL(ERROR_UNAVAILABLE,
                    "%s: its schema changed to version %" PRId64 " while it was open",
                    db_name(self->db), edition->schema_version);
    }
    if (edition->revision != self->revision && !(releases_load(self) && server_keys_load(self) &&
                                                 settings_load(self) && threats_load(self))) {
        return false;
    }
    self->revision = edition->revision;
    self->has_raised = false;
    return true;
}

bool fleet_refresh(fleet *self) {
    fleet_edition edition;
    return fleet_read_edition(self, &edition) && fleet_load_edition(self, &edition);
}

/* The step is random. Otherwise a change after a restored backup would reach a revision that a
 * server has already loaded, with other contents. */
bool fleet_raise_revision(fleet *self) {
    uint32_t random = 0;
    self->has_raised = true;
    return (RAND_bytes((uint8_t *)&random, sizeof random) == 1 ||
            openssl_fail("get random bytes")) &&
           DB_RUN(self->db, "UPDATE pqboot SET revision = revision + $1",
                  DB_IN(DB_NUMBER(1 + random / 4)));
}

int64_t fleet_now(const fleet *self) {
    return self->clock != 0 ? self->clock : time(NULL);
}

bool fleet_begin_reading(fleet *self) {
    return db_begin(self->db, DB_SNAPSHOT) && (fleet_refresh(self) || db_end(self->db, false));
}

bool fleet_begin_change(fleet *self) {
    return db_begin(self->db, DB_EXCLUSIVE) &&
           ((fleet_raise_revision(self) && fleet_refresh(self)) || fleet_end_change(self, false));
}

bool fleet_end_change(fleet *self, bool keep) {
    if (db_end(self->db, keep)) {
        return true;
    }
    fleet_reload(self);
    return false;
}

void fleet_reload(fleet *self) {
    self->revision = NO_REVISION;
    (void)fleet_refresh(self); /* if this fails too, the next one loads it */
}

void fleet_take_turn(const fleet *self) {
    if (self->turn != NULL) {
        pthread_mutex_lock(self->turn);
    }
}

void fleet_end_turn(const fleet *self) {
    if (self->turn != NULL) {
        pthread_mutex_unlock(self->turn);
    }
}
