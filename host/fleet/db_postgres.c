#include <endian.h>
#include <libpq-fe.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "host/base/buffer.h"
#include "host/base/error.h"
#include "host/fleet/db_backend.h"

enum {
    TYPE_BYTEA = 17,
    TYPE_BIGINT = 20,
    FORMAT_BINARY = 1,
};

static void result_free(PGresult **result) {
    PQclear(*result);
}
#define AUTO_RESULT __attribute__((cleanup(result_free))) PGresult *

/* `state` is a whole SQLSTATE, or the two characters of a class of them. */
static bool has_state(const PGresult *result, const char *state) {
    const char *found = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    return found != NULL && strncmp(found, state, strlen(state)) == 0;
}

static bool fail(db *self, const PGresult *result) {
    const bool locked = has_state(result, "55P03") || has_state(result, "40P01"); /* or deadlock */
    const bool corrupt = has_state(result, "XX001") || has_state(result, "XX002");
    const bool ours =
        has_state(result, "23") || has_state(result, "42601"); /* constraint, syntax */
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    return db_fail(self,
                   locked    ? DB_LOCKED
                   : corrupt ? DB_CORRUPT
                   : ours    ? DB_BAD_STATEMENT
                             : DB_OTHER_CAUSE,
                   message != NULL ? message : PQerrorMessage(self->connection));
}

/* libpq's own calls would wait for ever on a server that is frozen. After a silence this shuts the
 * socket, so that libpq fails, and the next statement connects again. */
static void await_result(db *self) {
    PGconn *connection = self->connection;
    for (int unsent;
         (unsent = PQflush(connection)) == 1 || (unsent == 0 && PQisBusy(connection));) {
        struct pollfd link = {PQsocket(connection), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        if (poll(&link, 1, self->timeouts.silence) == 0) {
            error_record(ERROR_UNAVAILABLE, "%s: it has not answered for %d seconds", self->name,
                         self->timeouts.silence / 1000);
            shutdown(link.fd, SHUT_RDWR);
        }
        if (PQconsumeInput(connection) != 1) {
            return;
        }
    }
}

/* The last result of what was sent, or NULL. */
static PGresult *finish(db *self, int sent) {
    PGresult *last = NULL;
    while (sent == 1) {
        await_result(self);
        PGresult *next = PQgetResult(self->connection);
        if (next == NULL) {
            break;
        }
        PQclear(last);
        last = next;
    }
    return last;
}

static bool has_succeeded(const PGresult *result) {
    return PQresultStatus(result) == PGRES_COMMAND_OK || PQresultStatus(result) == PGRES_TUPLES_OK;
}

static bool has_deferred(const db *self) {
    return PQpipelineStatus(self->connection) != PQ_PIPELINE_OFF;
}

/* Sends what was deferred. Gives the first failure, or else the last result; or NULL. */
static PGresult *finish_deferred(db *self) {
    PGresult *kept = NULL;
    bool is_synced = false;
    const bool sent = PQpipelineSync(self->connection) == 1;
    while (sent && !is_synced && PQstatus(self->connection) == CONNECTION_OK) {
        await_result(self);
        PGresult *next = PQgetResult(self->connection);
        is_synced = PQresultStatus(next) == PGRES_PIPELINE_SYNC;
        const bool replaces = next != NULL && !is_synced && (kept == NULL || has_succeeded(kept));
        PQclear(replaces ? kept : next);
        kept = replaces ? next : kept;
    }
    if (!(is_synced && PQexitPipelineMode(self->connection) == 1) && has_succeeded(kept)) {
        PQclear(kept);
        return NULL;
    }
    return kept;
}

static bool script(db *self, const char *sql) {
    AUTO_RESULT result = finish(self, PQsendQuery(self->connection, sql));
    return PQresultStatus(result) == PGRES_COMMAND_OK || fail(self, result);
}

/* Compiling a plan would take longer than any of our statements does. */
static bool apply_timeouts(db *self) {
    AUTO_TEXT sql = text_format("SET jit = off; SET lock_timeout = %d", self->timeouts.lock);
    return script(self, sql);
}

static bool set_up(db *self) {
    return PQstatus(self->connection) == CONNECTION_OK && PQsetnonblocking(self->connection, 1) == 0
               ? apply_timeouts(self)
               : fail(self, NULL);
}

static void ignore_notice(void *context, const char *message) {
    (void)context;
    (void)message;
}

/* An unescaped '@' or '/' in a password makes libpq take part of it for the host, the port or the
 * database, which its messages quote. So does a URL that it cannot parse. */
static bool is_well_formed(const char *url) {
    const char *authority = strstr(url, "://") + 3;
    const char *at = strrchr(authority, '@');
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    PQconninfoFree(options);
    return options != NULL && (at == NULL || at == authority + strcspn(authority, "@/?"));
}

static bool open_url(db *self) {
    const char *url = self->location;
    if (!is_well_formed(url)) {
        return FAIL(ERROR_INPUT, "the postgresql:// URL is malformed; in a password, write %%40 "
                                 "for @, %%2F for /, %%3F for ?, %%26 for & and %%25 for %%");
    }
    const char *at = strchr(url, '@');
    const char *address = at != NULL ? at + 1 : strstr(url, "://") + 3;
    self->name = text_format("postgresql://%.*s", (int)strcspn(address, "?"), address);
    /* The URL comes last, so that it can override these. */
    const char *const keys[] = {"connect_timeout", "tcp_user_timeout", "fallback_application_name",
                                "dbname", NULL};
    const char *const values[] = {"10", "30000", "pqboot", url, NULL};
    self->connection = PQconnectdbParams(keys, values, 1);
    PQsetNoticeProcessor(self->connection, ignore_notice, NULL);
    return set_up(self);
}

static void forget_statements(db *self) {
    for (size_t slot = 0; slot < DB_MAX_STATEMENTS; slot++) {
        free(self->prepared[slot]);
        self->prepared[slot] = NULL;
    }
}

static void close_connection(db *self) {
    forget_statements(self);
    PQfinish(self->connection);
}

/* A prepared statement is known by its name. */
static PGresult *prepare(db *self, size_t slot, const db_query *query, const Oid *types) {
    AUTO_TEXT name = text_format("s%zu", slot);
    PGresult *result = finish(
        self, PQsendPrepare(self->connection, name, query->sql, (int)query->in_count, types));
    if (PQresultStatus(result) == PGRES_COMMAND_OK) {
        self->prepared[slot] = name;
        name = NULL;
    }
    return result;
}

static PGresult *execute(db *self, size_t slot, const db_query *query) {
    Oid types[DB_MAX_VALUES];
    for (size_t i = 0; i < query->in_count; i++) {
        types[i] = query->in[i].bytes != NULL ? TYPE_BYTEA : TYPE_BIGINT;
    }
    if (has_deferred(self) && (!self->defers || query->once || self->prepared[slot] == NULL)) {
        PGresult *result = finish_deferred(self);
        if (self->defers && !has_succeeded(result)) {
            return result;
        }
        PQclear(result); /* without `defers`, this is the rollback */
    }
    if (self->prepared[slot] == NULL && !query->once) {
        PGresult *result = prepare(self, slot, query, types);
        if (self->prepared[slot] == NULL) {
            return result;
        }
        PQclear(result);
    }
    uint64_t numbers[DB_MAX_VALUES];
    const char *values[DB_MAX_VALUES];
    int sizes[DB_MAX_VALUES];
    int formats[DB_MAX_VALUES];
    for (size_t i = 0; i < query->in_count; i++) {
        const db_value *value = &query->in[i];
        numbers[i] = htobe64((uint64_t)value->number);
        values[i] = value->bytes != NULL ? value->bytes : &numbers[i];
        sizes[i] = (int)(value->bytes != NULL ? value->size : sizeof numbers[i]);
        formats[i] = FORMAT_BINARY;
    }
    if (query->once) {
        return finish(self, PQsendQueryParams(self->connection, query->sql, (int)query->in_count,
                                              types, values, sizes, formats, FORMAT_BINARY));
    }
    const bool is_deferred = self->defers && query->out_count == 0 && query->rows == NULL &&
                             PQenterPipelineMode(self->connection) == 1;
    const int sent =
        PQsendQueryPrepared(self->connection, self->prepared[slot], (int)query->in_count, values,
                            sizes, formats, FORMAT_BINARY);
    if (sent == 1 && is_deferred) {
        return PQmakeEmptyPGresult(self->connection, PGRES_COMMAND_OK);
    }
    return sent == 1 && has_deferred(self) ? finish_deferred(self) : finish(self, sent);
}

static bool deliver(const db *self, const PGresult *result, int number, const db_query *query) {
    db_value row[DB_MAX_VALUES];
    for (int i = 0; i < (int)query->out_count; i++) {
        row[i] = (db_value){.bytes = PQgetvalue(result, number, i),
                            .size = (size_t)PQgetlength(result, number, i)};
        if (PQftype(result, i) == TYPE_BIGINT && row[i].size == sizeof(uint64_t)) {
            uint64_t big_endian;
            memcpy(&big_endian, row[i].bytes, sizeof big_endian);
            row[i] = (db_value){.number = (int64_t)be64toh(big_endian)};
        }
    }
    return db_deliver(self, query, row);
}

static bool run(db *self, size_t slot, const db_query *query, int64_t *rows) {
    AUTO_RESULT result = execute(self, slot, query);
    /* A server outlives a restart of the database. Outside a transaction every statement only
     * reads, begins one or tidies up, so it can be repeated. */
    if (PQstatus(self->connection) == CONNECTION_BAD && !self->in_transaction &&
        error_recorded() == ERROR_NONE) {
        forget_statements(self);
        PQreset(self->connection);
        PQclear(result);
        result = set_up(self) ? execute(self, slot, query) : NULL;
    }
    if (PQresultStatus(result) == PGRES_COMMAND_OK) {
        *rows = strtoll(PQcmdTuples(result), NULL, 10);
        return true;
    }
    if (PQresultStatus(result) != PGRES_TUPLES_OK) {
        return fail(self, result);
    }
    if ((size_t)PQnfields(result) < query->out_count) {
        return db_fail(self, DB_OTHER_CAUSE, "it is damaged: a table lacks a column");
    }
    for (; *rows < PQntuples(result); ++*rows) {
        if (!deliver(self, result, (int)*rows, query)) {
            return false;
        }
    }
    return true;
}

static bool begin(db *self, db_lock lock) {
    self->in_transaction =
        DB_RUN(self, lock == DB_SNAPSHOT ? "BEGIN ISOLATION LEVEL REPEATABLE READ"
                                         : "BEGIN ISOLATION LEVEL READ COMMITTED");
    self->defers = self->in_transaction && self->use == DB_SERVE && lock == DB_SHARED;
    if (!self->in_transaction || lock == DB_SNAPSHOT || lock == DB_SHARED) {
        return self->in_transaction;
    }
    /* The lock's number spells "pqboot". */
    return lock == DB_EXCLUSIVE
               ? DB_RUN(self, "SELECT pg_advisory_xact_lock(x'7071626f6f74'::bigint)")
               : DB_RUN(self, "SELECT set_config('synchronous_commit', 'on', true) "
                              "WHERE current_setting('synchronous_commit') = 'off'");
}

static bool get_life(db *self, db_life *life) {
    return DB_RUN(self,
                  "SELECT (date_part('epoch', pg_postmaster_start_time()) * 1000)::bigint, "
                  "'pqboot'::regclass::oid::bigint",
                  DB_OUT(DB_TO_NUMBER(life->store), DB_TO_NUMBER(life->tables)));
}

const db_backend db_postgres = {
    .open = open_url,
    .close = close_connection,
    .apply_timeouts = apply_timeouts,
    .run = run,
    .script = script,
    .hex_start = "E'\\\\x",
    .begin = begin,
    .get_life = get_life,
    /* A dump is restored table by table, and this key is the last thing that it makes. */
    .count_tables = "SELECT count(*), count(*) FILTER (WHERE tablename = 'pqboot' AND "
                    "to_regclass('threats_pkey') IS NOT NULL) "
                    "FROM pg_tables WHERE schemaname = current_schema()",
};
