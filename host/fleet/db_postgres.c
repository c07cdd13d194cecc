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

static bool take_result(db *self, PGresult *result, const db_query *query, int64_t *rows) {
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
    for (*rows = 0; *rows < PQntuples(result); ++*rows) {
        if (!deliver(self, result, (int)*rows, query)) {
            return false;
        }
    }
    return true;
}

/* A statement in libpq's pipeline. Its caller's list of columns is gone by the time of its result.
 */
typedef struct {
    db_query query;
    db_column out[DB_MAX_VALUES];
} deferred_statement;

static void defer(db *self, const db_query *query, int64_t *rows) {
    deferred_statement *added =
        (deferred_statement *)buffer_extend(&self->deferred, 0, sizeof *added);
    added->query = *query;
    added->query.rows = rows;
    if (query->out != NULL) {
        memcpy(added->out, query->out, query->out_count * sizeof *query->out);
    }
}

static bool take_deferred(db *self, PGresult *result, deferred_statement *statement) {
    db_query *query = &statement->query;
    query->out = statement->out;
    return take_result(self, result, query, query->rows != NULL ? query->rows : &(int64_t){0});
}

static bool settle(db *self) {
    deferred_statement *statements = (deferred_statement *)self->deferred.data;
    const size_t count = self->deferred.size / sizeof *statements;
    self->deferred.size = 0;
    if (count == 0) {
        return true;
    }
    AUTO_RESULT failure = NULL;
    size_t taken = 0;
    bool is_synced = false;
    const bool sent = PQpipelineSync(self->connection) == 1;
    for (bool takes = true; sent && !is_synced && PQstatus(self->connection) == CONNECTION_OK;) {
        await_result(self);
        AUTO_RESULT next = PQgetResult(self->connection);
        is_synced = PQresultStatus(next) == PGRES_PIPELINE_SYNC;
        if (next == NULL || is_synced || !takes) {
            continue;
        }
        takes =
            has_succeeded(next) && taken < count && take_deferred(self, next, &statements[taken]);
        taken += takes;
        if (!has_succeeded(next)) {
            failure = next;
            next = NULL;
        }
    }
    if (is_synced && PQexitPipelineMode(self->connection) == 1 && taken == count) {
        return true;
    }
    return PQstatus(self->connection) == CONNECTION_BAD && !self->in_transaction
               ? db_fail(self, DB_INTERRUPTED, PQerrorMessage(self->connection))
               : fail(self, failure);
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

/* A server outlives a restart of the database. Outside a transaction every statement only reads,
 * begins one or tidies up, so it can be repeated. */
static bool should_reconnect(const db *self) {
    return PQstatus(self->connection) == CONNECTION_BAD && !self->in_transaction &&
           self->deferred.size == 0 && error_recorded() == ERROR_NONE;
}

static bool reconnect(db *self) {
    forget_statements(self);
    PQreset(self->connection);
    return set_up(self);
}

typedef struct {
    int count;
    Oid types[DB_MAX_VALUES];
    uint64_t numbers[DB_MAX_VALUES];
    const char *values[DB_MAX_VALUES];
    int sizes[DB_MAX_VALUES];
    int formats[DB_MAX_VALUES];
} parameters;

static void encode(const db_query *query, parameters *out) {
    out->count = (int)query->in_count;
    for (size_t i = 0; i < query->in_count; i++) {
        const db_value *value = &query->in[i];
        out->types[i] = value->bytes != NULL ? TYPE_BYTEA : TYPE_BIGINT;
        out->numbers[i] = htobe64((uint64_t)value->number);
        out->values[i] = value->bytes != NULL ? value->bytes : &out->numbers[i];
        out->sizes[i] = (int)(value->bytes != NULL ? value->size : sizeof out->numbers[i]);
        out->formats[i] = FORMAT_BINARY;
    }
}

static int send_prepared(db *self, size_t slot, const parameters *in) {
    return PQsendQueryPrepared(self->connection, self->prepared[slot], in->count, in->values,
                               in->sizes, in->formats, FORMAT_BINARY);
}

/* Prepares the statement if this is its first use. It is then known by its name. */
static PGresult *execute(db *self, size_t slot, const db_query *query, const parameters *in) {
    if (query->once) {
        return finish(self, PQsendQueryParams(self->connection, query->sql, in->count, in->types,
                                              in->values, in->sizes, in->formats, FORMAT_BINARY));
    }
    if (self->prepared[slot] == NULL) {
        AUTO_TEXT name = text_format("s%zu", slot);
        PGresult *result =
            finish(self, PQsendPrepare(self->connection, name, query->sql, in->count, in->types));
        if (!has_succeeded(result)) {
            return result;
        }
        PQclear(result);
        self->prepared[slot] = name;
        name = NULL;
    }
    return finish(self, send_prepared(self, slot, in));
}

static bool run(db *self, size_t slot, const db_query *query, int64_t *rows) {
    parameters in;
    encode(query, &in);
    if (should_reconnect(self) && !reconnect(self)) {
        return false;
    }
    const bool may_wait =
        self->in_group || (self->defers_writes && query->out_count == 0 && query->rows == NULL);
    if (self->prepared[slot] != NULL && (may_wait || self->deferred.size != 0)) {
        defer(self, query, may_wait ? query->rows : rows);
        const bool sent =
            PQenterPipelineMode(self->connection) == 1 && send_prepared(self, slot, &in) == 1;
        return (sent && may_wait) || settle(self);
    }
    if (!settle(self)) {
        return false;
    }
    AUTO_RESULT result = execute(self, slot, query, &in);
    if (should_reconnect(self)) {
        PQclear(result);
        result = reconnect(self) ? execute(self, slot, query, &in) : NULL;
    }
    return take_result(self, result, query, rows);
}

/* A check-in has just read from this connection, so its BEGIN need not find out whether it lives.
 */
static bool begin(db *self, db_lock lock) {
    self->defers_writes = self->use == DB_SERVE && (lock == DB_SHARED || lock == DB_DURABLE);
    self->in_transaction =
        DB_RUN(self, lock == DB_SNAPSHOT ? "BEGIN ISOLATION LEVEL REPEATABLE READ"
                                         : "BEGIN ISOLATION LEVEL READ COMMITTED");
    self->defers_writes = self->defers_writes && self->in_transaction;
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
    .settle = settle,
    .get_life = get_life,
    /* A dump is restored table by table, and this key is the last thing that it makes. */
    .count_tables = "SELECT count(*), count(*) FILTER (WHERE tablename = 'pqboot' AND "
                    "to_regclass('threats_pkey') IS NOT NULL) "
                    "FROM pg_tables WHERE schemaname = current_schema()",
};
