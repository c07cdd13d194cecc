#include <stdlib.h>
#include <string.h>

#include "host/base/buffer.h"
#include "host/base/error.h"
#include "host/fleet/db_backend.h"

static const db_timeouts command_timeouts = {.lock = 30000, .silence = 120000};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const db_backend *choose_backend(const char *location) {
    if (starts_with(location, "postgresql://") || starts_with(location, "postgres://")) {
        return &db_postgres;
    }
    /* A mistyped URL must neither become a file nor be quoted, since it may hold a password. */
    if (*location == '\0' || strstr(location, ":/") != NULL ||
        strcasestr(location, "password=") != NULL) {
        FAIL(ERROR_INPUT, "the database must be the path of a SQLite file or a postgresql:// URL");
        return NULL;
    }
    return &db_sqlite;
}

db *db_new(const db_backend *backend, const char *location, db_use use) {
    buffer memory = {0};
    db *self = (db *)buffer_extend(&memory, 0, sizeof *self);
    self->backend = backend;
    self->location = text_format("%s", location);
    self->use = use;
    self->timeouts = command_timeouts;
    return self;
}

db *db_open(const char *location, db_use use) {
    const db_backend *backend = choose_backend(location);
    db *self = backend != NULL ? db_new(backend, location, use) : NULL;
    if (self != NULL && !backend->open(self)) {
        db_close(&self);
    }
    return self;
}

void db_close(db **self) {
    if (*self != NULL) {
        (*self)->backend->close(*self);
        buffer_free(&(*self)->deferred);
        free((*self)->location);
        free((*self)->name);
        free(*self);
        *self = NULL;
    }
}

const char *db_name(const db *self) {
    return self->name;
}

bool db_set_timeouts(db *self, db_timeouts timeouts) {
    self->timeouts = timeouts;
    return self->backend->apply_timeouts(self);
}

bool db_fail(db *self, db_cause cause, const char *message) {
    if (error_recorded() == ERROR_NONE) {
        self->cause = cause;
    }
    const char *text = cause == DB_LOCKED ? "it is locked by another process" : message;
    const error_class kind = cause == DB_NOT_A_DATABASE  ? ERROR_INPUT
                             : cause == DB_BAD_STATEMENT ? ERROR_INTERNAL
                                                         : ERROR_UNAVAILABLE;
    return FAIL(kind, "%s: %.*s", self->name, (int)strcspn(text, "\n"), text);
}

db_cause db_last_cause(const db *self) {
    return self->cause;
}

bool db_run(db *self, const db_query *query) {
    self->cause = error_recorded() == ERROR_NONE ? DB_OTHER_CAUSE : self->cause;
    size_t slot = query->once ? DB_ONCE_SLOT : 0;
    while (slot < DB_ONCE_SLOT && self->sql[slot] != NULL && self->sql[slot] != query->sql) {
        slot++;
    }
    if ((slot == DB_ONCE_SLOT && !query->once) || query->in_count > DB_MAX_VALUES ||
        query->out_count > DB_MAX_VALUES) {
        return FAIL(ERROR_INTERNAL, "%s: too many statements or values", self->name);
    }
    self->sql[slot] = query->sql;
    int64_t rows = 0;
    const bool done = self->backend->run(self, slot, query, &rows);
    if (query->rows != NULL) {
        *query->rows = rows;
    }
    return done;
}

void db_disown(db *self, const char *sql) {
    for (size_t slot = 0; sql != NULL && slot < DB_MAX_STATEMENTS; slot++) {
        self->sql[slot] = self->sql[slot] == sql ? "" : self->sql[slot];
    }
}

void db_append_bytes(const db *self, const void *bytes, size_t size, buffer *sql) {
    AUTO_TEXT hex = text_hex(bytes, size);
    buffer_printf(sql, "%s%s'", self->backend->hex_start, hex);
}

void db_append_contains(const db *self, const char *column, const char *value, buffer *sql) {
    if (self->backend == &db_sqlite) {
        buffer_printf(sql, "instr(%s, %s) > 0", column, value);
    } else {
        buffer_printf(sql, "position(%s IN %s) > 0", value, column);
    }
}

bool db_deliver(const db *self, const db_query *query, const db_value *row) {
    if (query->take != NULL) {
        return query->take(query->context, row);
    }
    for (size_t i = 0; i < query->out_count; i++) {
        const db_column *column = &query->out[i];
        if (column->size == DB_ANY_SIZE) {
            buffer_free(column->at);
            buffer_append(column->at, row[i].size != 0 ? row[i].bytes : "", row[i].size);
            continue;
        }
        if (column->size > DB_UP_TO && row[i].bytes != NULL &&
            row[i].size < column->size - DB_UP_TO) {
            memset(column->at, 0, column->size - DB_UP_TO);
            memcpy(column->at, row[i].bytes, row[i].size);
            continue;
        }
        if (row[i].size != column->size || (column->size != 0 && row[i].bytes == NULL)) {
            return FAIL(ERROR_UNAVAILABLE, "%s: it is damaged: a value has %zu bytes, not %zu",
                        self->name, row[i].size, column->size % DB_UP_TO);
        }
        if (column->size == 0) {
            *(int64_t *)column->at = row[i].number;
        } else {
            memcpy(column->at, row[i].bytes, column->size);
        }
    }
    if (query->visit != NULL) {
        query->visit(query->context);
    }
    return true;
}

bool db_script(db *self, const char *sql) {
    return self->backend->script(self, sql);
}

bool db_add_number(db *self, const char *table, const char *column) {
    AUTO_TEXT sql =
        text_format("ALTER TABLE %s ADD COLUMN %s BIGINT NOT NULL DEFAULT 0", table, column);
    return db_script(self, sql);
}

bool db_add_bytes(db *self, const char *table, const char *column, size_t size) {
    AUTO_TEXT sql = text_format("ALTER TABLE %s ADD COLUMN %s BYTEA NOT NULL DEFAULT %s%.*d'",
                                table, column, self->backend->hex_start, (int)(2 * size), 0);
    return db_script(self, sql);
}

bool db_begin(db *self, db_lock lock) {
    return self->backend->begin(self, lock) || (self->in_transaction && db_end(self, false));
}

static bool settle(db *self) {
    return self->backend->settle == NULL || self->backend->settle(self);
}

bool db_end(db *self, bool keep) {
    const bool committed = keep && DB_RUN(self, "COMMIT", .rows = &(int64_t){0});
    self->defers_writes = false;
    if (!committed) {
        (void)settle(self);
        /* This fails only if the transaction has already ended. */
        (void)DB_RUN(self, "ROLLBACK");
    }
    self->in_transaction = false;
    return committed;
}

bool db_begin_group(db *self) {
    self->group_has_snapshot = db_has_one_writer(self) && !self->in_transaction;
    self->in_group = !self->group_has_snapshot || db_begin(self, DB_SNAPSHOT);
    return self->in_group;
}

bool db_end_group(db *self, bool done) {
    const bool settled = settle(self) && done;
    self->in_group = false;
    return self->group_has_snapshot ? db_end(self, settled) : settled;
}

bool db_count_tables(db *self, int64_t *all, int64_t *ours) {
    return DB_RUN(self, self->backend->count_tables,
                  DB_OUT(DB_TO_NUMBER(*all), DB_TO_NUMBER(*ours)));
}

bool db_get_life(db *self, db_life *life) {
    return self->backend->get_life(self, life);
}

bool db_has_one_writer(const db *self) {
    return self->backend == &db_sqlite;
}

bool db_share(db *self) {
    return self->backend->share == NULL || DB_RUN(self, self->backend->share);
}

bool db_checkpoint(db *self) {
    return self->backend->checkpoint == NULL || DB_RUN(self, self->backend->checkpoint);
}
