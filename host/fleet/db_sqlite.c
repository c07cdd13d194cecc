#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

#include "host/fleet/db_backend.h"
#include "host/util/buffer.h"
#include "host/util/error.h"

enum {
    BUSY_MILLISECONDS = 30000,
    RETRY_MILLISECONDS = 10,
};

static bool fail(const db *self) {
    return FAIL(STATUS_USAGE, "%s: %s", self->name, sqlite3_errmsg(self->connection));
}

static bool script(db *self, const char *sql) {
    return sqlite3_exec(self->connection, sql, NULL, NULL, NULL) == SQLITE_OK || fail(self);
}

static bool set_syncing(db *self, bool syncs) {
    const bool done =
        script(self, syncs ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
    self->syncs = done ? syncs : self->syncs;
    return done;
}

/* The file holds content keys, so only its owner may read it. SQLite gives the log the same mode.
 */
static bool find_or_create(const char *path, db_use use) {
    if (access(path, F_OK) == 0) {
        return true;
    }
    if (use == DB_EXISTING) {
        return FAIL(STATUS_USAGE, "%s: %s", path, strerror(errno));
    }
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    return (file >= 0 && close(file) == 0) ||
           FAIL(STATUS_USAGE, "%s: cannot create it: %s", path, strerror(errno));
}

static bool open_file(db *self, const char *path, db_use use) {
    self->name = text_format("%s", path);
    if (!find_or_create(path, use)) {
        return false;
    }
    /* Names such as ":memory:" and "file:x" would mean something else to SQLite. */
    AUTO_TEXT plain = text_format("%s%s", path[0] == '/' ? "" : "./", path);
    sqlite3 *connection = NULL;
    const int opened = sqlite3_open_v2(plain, &connection, SQLITE_OPEN_READWRITE, NULL);
    self->connection = connection;
    if (opened != SQLITE_OK || sqlite3_busy_timeout(connection, BUSY_MILLISECONDS) != SQLITE_OK) {
        return fail(self);
    }
    return set_syncing(self, use != DB_SERVE);
}

static void close_file(db *self) {
    for (size_t slot = 0; slot < DB_MAX_STATEMENTS; slot++) {
        sqlite3_finalize(self->prepared[slot]);
    }
    sqlite3_close(self->connection);
}

/* SQLite's numbered parameters are spelt ?1, ?2 and so on. */
static bool prepare(db *self, size_t slot) {
    AUTO_TEXT sql = text_format("%s", self->sql[slot]);
    for (char *mark = strchr(sql, '$'); mark != NULL; mark = strchr(mark, '$')) {
        *mark = '?';
    }
    sqlite3_stmt *statement = NULL;
    const int result = sqlite3_prepare_v2(self->connection, sql, -1, &statement, NULL);
    self->prepared[slot] = statement;
    return result == SQLITE_OK || fail(self);
}

static bool bind_values(const db *self, sqlite3_stmt *statement, const db_query *query) {
    for (size_t i = 0; i < query->in_count; i++) {
        const db_value *value = &query->in[i];
        const int place = (int)i + 1;
        const int result =
            value->bytes == NULL
                ? sqlite3_bind_int64(statement, place, value->number)
                : sqlite3_bind_blob64(statement, place, value->bytes, value->size, SQLITE_STATIC);
        if (result != SQLITE_OK) {
            return fail(self);
        }
    }
    return true;
}

static bool deliver(const db *self, sqlite3_stmt *statement, const db_query *query) {
    db_value row[DB_MAX_VALUES];
    for (int i = 0; i < (int)query->out_count; i++) {
        if (sqlite3_column_type(statement, i) == SQLITE_BLOB) {
            row[i] = (db_value){.bytes = sqlite3_column_blob(statement, i)};
            row[i].size = (size_t)sqlite3_column_bytes(statement, i);
        } else {
            row[i] = (db_value){.number = sqlite3_column_int64(statement, i)};
        }
    }
    return db_deliver(self, query, row);
}

/* Changing the journal mode is the one step that does not wait for a lock by itself. */
static int first_step(const db *self, sqlite3_stmt *statement, const db_query *query) {
    int result = sqlite3_step(statement);
    for (int waited = 0;
         result == SQLITE_BUSY && query->sql == self->backend->share && waited < BUSY_MILLISECONDS;
         waited += sqlite3_sleep(RETRY_MILLISECONDS)) {
        sqlite3_reset(statement);
        result = sqlite3_step(statement);
    }
    return result;
}

static bool step_all(const db *self, sqlite3_stmt *statement, const db_query *query,
                     int64_t *rows) {
    int result = first_step(self, statement, query);
    for (; result == SQLITE_ROW; result = sqlite3_step(statement)) {
        ++*rows;
        if (!deliver(self, statement, query)) {
            return false;
        }
    }
    if (sqlite3_column_count(statement) == 0) {
        *rows = sqlite3_changes(self->connection);
    }
    return result == SQLITE_DONE || fail(self);
}

static bool run(db *self, size_t slot, const db_query *query, int64_t *rows) {
    if (self->prepared[slot] == NULL && !prepare(self, slot)) {
        return false;
    }
    sqlite3_stmt *statement = self->prepared[slot];
    const bool done = bind_values(self, statement, query) && step_all(self, statement, query, rows);
    sqlite3_reset(statement);
    return done;
}

static bool begin(db *self, db_lock lock) {
    const bool syncs = self->use != DB_SERVE || lock == DB_DURABLE;
    self->in_transaction =
        (syncs == self->syncs || set_syncing(self, syncs)) && DB_RUN(self, "BEGIN IMMEDIATE");
    return self->in_transaction;
}

const db_backend db_sqlite = {
    .open = open_file,
    .close = close_file,
    .run = run,
    .script = script,
    .hex_start = "x'",
    .begin = begin,
    .count_tables = "SELECT count(*), count(*) FILTER (WHERE name = 'pqboot') FROM sqlite_master "
                    "WHERE type = 'table'",
    .share = "PRAGMA journal_mode = WAL",
};
