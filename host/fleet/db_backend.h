/* What a back end of host/fleet/db.h provides. */
#ifndef PQB_HOST_FLEET_DB_BACKEND_H
#define PQB_HOST_FLEET_DB_BACKEND_H

#include "host/fleet/db.h"

enum {
    DB_MAX_STATEMENTS = 256,
    DB_ONCE_SLOT = DB_MAX_STATEMENTS - 1,
};

typedef struct {
    /* Sets `name` first, then `connection`. */
    bool (*open)(db *self);
    void (*close)(db *self);
    bool (*apply_timeouts)(db *self);
    /* `slot` is the statement's place in `prepared`, which is NULL until this fills it. */
    bool (*run)(db *self, size_t slot, const db_query *query, int64_t *rows);
    bool (*script)(db *self, const char *sql);
    /* Sets `in_transaction` as soon as there is one, even if it then fails. */
    bool (*begin)(db *self, db_lock lock);
    /* Waits for the statements that `run` has put off. NULL if it puts none off. */
    bool (*settle)(db *self);
    bool (*get_life)(db *self, db_life *life);
    const char *hex_start;    /* of a literal of bytes, which a quote ends */
    const char *count_tables; /* for db_count_tables */
    const char *share;        /* for db_share, or NULL */
    const char *checkpoint;   /* for db_checkpoint, or NULL */
} db_backend;

struct db {
    const db_backend *backend;
    char *location; /* it may hold a password */
    char *name;
    void *connection;
    db_use use;
    db_timeouts timeouts;
    db_cause cause;
    bool in_transaction;
    bool in_group;
    bool group_has_snapshot;
    /* In a check-in's transaction, a statement with no `out` or `rows` may travel with the next
     * one, which then reports its failure. */
    bool defers_writes;
    buffer deferred; /* the back end's record of those that it has put off */
    const char *sql[DB_MAX_STATEMENTS];
    void *prepared[DB_MAX_STATEMENTS];
};

extern const db_backend db_sqlite;
extern const db_backend db_postgres;

/* It is not yet open. */
db *db_new(const db_backend *backend, const char *location, db_use use);

/* A statement is known by its address, so call this before freeing one that was run. */
void db_disown(db *self, const char *sql);

/* Records a failure, and is false. */
bool db_fail(db *self, db_cause cause, const char *message);

/* Hands a row of query->out_count values to the query's caller. */
bool db_deliver(const db *self, const db_query *query, const db_value *row);

#endif
