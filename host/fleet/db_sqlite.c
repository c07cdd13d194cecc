#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/error.h"
#include "host/fleet/db_backend.h"
#include "host/fleet/sqlite_file.h"

enum {
    RETRY_MILLISECONDS = 10,
    SERVER_LOG_PAGES = 8192, /* see db_checkpoint */
};

static sqlite3 *handle_of(const db *self) {
    return ((const sqlite_file *)self->connection)->handle;
}

static db_cause cause_of(int code) {
    switch (code) {
    case SQLITE_BUSY:
        return DB_LOCKED;
    case SQLITE_CORRUPT:
        return DB_CORRUPT;
    case SQLITE_NOTADB:
        return DB_NOT_A_DATABASE;
    case SQLITE_CONSTRAINT:
    case SQLITE_MISUSE:
    case SQLITE_RANGE:
        return DB_BAD_STATEMENT;
    default:
        return DB_OTHER_CAUSE;
    }
}

static bool fail(db *self) {
    return db_fail(self, cause_of(sqlite3_errcode(handle_of(self))),
                   sqlite3_errmsg(handle_of(self)));
}

static bool script(db *self, const char *sql) {
    return sqlite3_exec(handle_of(self), sql, NULL, NULL, NULL) == SQLITE_OK || fail(self);
}

static bool set_syncing(db *self, bool syncs) {
    sqlite_file *file = self->connection;
    const bool done =
        script(self, syncs ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
    file->syncs = done ? syncs : file->syncs;
    return done;
}

static bool apply_timeouts(db *self) {
    return sqlite3_busy_timeout(handle_of(self), self->timeouts.lock) == SQLITE_OK || fail(self);
}

/* 16 MiB of cache holds the indexes of a fleet of 100,000. */
static bool tune_for_serving(db *self) {
    return (sqlite3_wal_autocheckpoint(handle_of(self), SERVER_LOG_PAGES) == SQLITE_OK ||
            fail(self)) &&
           script(self, "PRAGMA cache_size = -16384");
}

static bool connect_to_file(db *self, db_use use) {
    return (sqlite_file_open(self->connection, self->location, use) || fail(self)) &&
           apply_timeouts(self) && set_syncing(self, self->use != DB_SERVE) &&
           (self->use != DB_SERVE || tune_for_serving(self));
}

/* SQLite would otherwise take a lock for each allocation, to count it. */
static void configure_library(void) {
    (void)sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static void set_up(db *self) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure_library);
    buffer memory = {0};
    self->connection = buffer_extend(&memory, 0, sizeof(sqlite_file));
    self->name = text_format("%s", self->location);
}

static bool open_file(db *self) {
    set_up(self);
    return connect_to_file(self, self->use);
}

db *db_open_scratch(const char *name) {
    db *self = db_new(&db_sqlite, name, DB_CREATE);
    set_up(self);
    if (sqlite3_open("", &((sqlite_file *)self->connection)->handle) != SQLITE_OK) {
        fail(self);
        db_close(&self);
    }
    return self;
}

static void disconnect(db *self) {
    for (size_t slot = 0; slot < DB_MAX_STATEMENTS; slot++) {
        sqlite3_finalize(self->prepared[slot]);
        self->prepared[slot] = NULL;
    }
    sqlite_file_close(self->connection);
}

static void close_file(db *self) {
    disconnect(self);
    free(self->connection);
}

/* A server goes on with a backup that was moved into its file's place. */
static bool follow_file(db *self) {
    if (self->use != DB_SERVE || self->in_transaction) {
        return true;
    }
    if (handle_of(self) != NULL) {
        if (!sqlite_file_has_moved(self->connection)) {
            return true;
        }
        if (!sqlite_file_drop_log(self->connection)) {
            return db_fail(self, DB_LOCKED, "");
        }
        disconnect(self);
    }
    const bool connected = connect_to_file(self, DB_EXISTING);
    if (!connected) {
        disconnect(self);
    }
    return connected;
}

/* SQLite's numbered parameters are spelt ?1, ?2 and so on. */
static bool prepare(db *self, size_t slot) {
    AUTO_TEXT sql = text_format("%s", self->sql[slot]);
    for (char *mark = strchr(sql, '$'); mark != NULL; mark = strchr(mark, '$')) {
        *mark = '?';
    }
    sqlite3_stmt *statement = NULL;
    const int result = sqlite3_prepare_v2(handle_of(self), sql, -1, &statement, NULL);
    self->prepared[slot] = statement;
    return result == SQLITE_OK || fail(self);
}

static bool bind_values(db *self, sqlite3_stmt *statement, const db_query *query) {
    for (size_t i = 0; i < query->in_count; i++) {
        const db_value *value = &query->in[i];
        const int index = (int)i + 1;
        const int result =
            value->bytes == NULL
                ? sqlite3_bind_int64(statement, index, value->number)
                : sqlite3_bind_blob64(statement, index, value->bytes, value->size, SQLITE_STATIC);
        if (result != SQLITE_OK) {
            return fail(self);
        }
    }
    return true;
}

static bool deliver(const db *self, sqlite3_stmt *statement, const db_query *query) {
    db_value row[DB_MAX_VALUES];
    for (int i = 0; i < (int)query->out_count; i++) {
        sqlite3_value *value = sqlite3_column_value(statement, i);
        if (sqlite3_value_type(value) == SQLITE_BLOB) {
            row[i] = (db_value){.bytes = sqlite3_value_blob(value)};
            row[i].size = (size_t)sqlite3_value_bytes(value);
            row[i].bytes = row[i].size != 0 ? row[i].bytes : "";
        } else {
            row[i] = (db_value){.number = sqlite3_value_int64(value)};
        }
    }
    return db_deliver(self, query, row);
}

/* Changing the journal mode is the one step that does not wait for a lock by itself. */
static int first_step(const db *self, sqlite3_stmt *statement, const db_query *query) {
    int result = sqlite3_step(statement);
    for (int waited = 0; result == SQLITE_BUSY && query->sql == self->backend->share &&
                         waited < self->timeouts.lock;
         waited += sqlite3_sleep(RETRY_MILLISECONDS)) {
        sqlite3_reset(statement);
        result = sqlite3_step(statement);
    }
    return result;
}

static bool step_all(db *self, sqlite3_stmt *statement, const db_query *query, int64_t *rows) {
    int result = first_step(self, statement, query);
    for (; result == SQLITE_ROW; result = sqlite3_step(statement)) {
        ++*rows;
        if (!deliver(self, statement, query)) {
            return false;
        }
    }
    if (sqlite3_column_count(statement) == 0) {
        *rows = sqlite3_changes(handle_of(self));
    }
    return result == SQLITE_DONE || fail(self);
}

static bool run(db *self, size_t slot, const db_query *query, int64_t *rows) {
    if (!follow_file(self) || (self->prepared[slot] == NULL && !prepare(self, slot))) {
        return false;
    }
    sqlite3_stmt *statement = self->prepared[slot];
    const bool done = bind_values(self, statement, query) && step_all(self, statement, query, rows);
    sqlite3_reset(statement);
    if (query->once) {
        sqlite3_finalize(statement);
        self->prepared[slot] = NULL;
    }
    return done;
}

static bool begin(db *self, db_lock lock) {
    const bool syncs = self->use != DB_SERVE || lock == DB_DURABLE || lock == DB_EXCLUSIVE;
    const sqlite_file *file = self->connection;
    if (!follow_file(self)) {
        return false;
    }
    self->in_transaction = true; /* so that it does not look at the file again */
    self->in_transaction = (syncs == file->syncs || set_syncing(self, syncs)) &&
                           DB_RUN(self, lock == DB_SNAPSHOT ? "BEGIN" : "BEGIN IMMEDIATE");
    return self->in_transaction;
}

/* SQLite's .restore raises the schema's version, and a file that is moved into place is another. */
static bool get_life(db *self, db_life *life) {
    const bool done = DB_RUN(self, "PRAGMA schema_version", DB_OUT(DB_TO_NUMBER(life->tables)));
    life->store = ((const sqlite_file *)self->connection)->inode;
    return done;
}

const db_backend db_sqlite = {
    .open = open_file,
    .close = close_file,
    .apply_timeouts = apply_timeouts,
    .run = run,
    .script = script,
    .hex_start = "x'",
    .begin = begin,
    .get_life = get_life,
    .count_tables = "SELECT count(*), count(*) FILTER (WHERE name = 'pqboot') FROM sqlite_master "
                    "WHERE type = 'table'",
    .share = "PRAGMA journal_mode = WAL",
    .checkpoint = "PRAGMA wal_checkpoint(PASSIVE)",
};
