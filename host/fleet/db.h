/* A thin layer over SQLite and PostgreSQL. Statements are written once, in the SQL that both
 * understand, with parameters $1, $2 and so on. Columns are BIGINT or BYTEA, and never NULL. */
#ifndef PQB_HOST_FLEET_DB_H
#define PQB_HOST_FLEET_DB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "host/base/buffer.h"

typedef struct db db;

/* A parameter: `size` bytes or, if `bytes` is NULL, a number. */
typedef struct {
    const void *bytes;
    size_t size;
    int64_t number;
} db_value;

/* Where a column goes: exactly `size` bytes; an int64_t, if that is 0; or, if it is DB_ANY_SIZE, a
 * buffer, whose contents it replaces. With DB_UP_TO added to `size` it is text, of fewer bytes,
 * which zeros follow. */
typedef struct {
    void *at;
    size_t size;
} db_column;
#define DB_ANY_SIZE SIZE_MAX
#define DB_UP_TO (SIZE_MAX / 2 + 1)

enum {
    DB_MAX_VALUES = 64
};

/* DB_RUN, below, builds one of these. */
typedef struct {
    const char *sql; /* a literal: its address names the prepared statement */
    bool once;       /* `sql` is any text, and is planned for these values alone */
    const db_value *in;
    size_t in_count;
    const db_column *out;
    size_t out_count;
    /* Optional: called once `out` holds each row. It must not use the database. */
    void (*visit)(void *context);
    /* Optional, in place of `out`: takes each row of `out_count` values as they come. */
    bool (*take)(void *context, const db_value *row);
    void *context;
    int64_t *rows; /* optional: takes the number of rows that were returned or changed */
} db_query;

/* clang-format off */
#define DB_LIST(type, name, ...) \
    .name = (const type[]){__VA_ARGS__}, \
    .name##_count = sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#define DB_IN(...) DB_LIST(db_value, in, __VA_ARGS__)
#define DB_OUT(...) DB_LIST(db_column, out, __VA_ARGS__)
#define DB_NUMBER(value) {.number = (value)}
/* Only an array of bytes compiles: a struct's bytes would change with the struct. */
#define DB_SIZE_OF(array) sizeof(char[sizeof((array)[0]) == 1 ? (int)sizeof(array) : -1])
#define DB_BYTES(array) {.bytes = (array), .size = DB_SIZE_OF(array)}
#define DB_TO_NUMBER(variable) {_Generic((variable), int64_t: &(variable)), 0}
#define DB_TO_BYTES(array) {(array), DB_SIZE_OF(array)}
#define DB_TEXT(text) {.bytes = (text), .size = strlen(text)}
#define DB_TO_TEXT(array) {(array), DB_UP_TO + DB_SIZE_OF(array)}
#define DB_TO_BUFFER(variable) {_Generic((variable), buffer: &(variable)), DB_ANY_SIZE}
/* DB_RUN(db, "SELECT a FROM t WHERE b = $1", DB_IN(DB_NUMBER(b)), DB_OUT(DB_TO_NUMBER(a))) */
#define DB_RUN(database, ...) db_run((database), &(const db_query){.sql = __VA_ARGS__})
/* clang-format on */

typedef enum {
    DB_READ, /* changes nothing, so it needs no right to write */
    DB_EXISTING,
    DB_CREATE,
    /* Also creates. On SQLite its commits outlive the process, but only DB_DURABLE and
     * DB_EXCLUSIVE ones wait for the disk. */
    DB_SERVE,
} db_use;

/* How long a statement may wait, in milliseconds. */
typedef struct {
    int lock;    /* for another process's lock */
    int silence; /* for any word from PostgreSQL */
} db_timeouts;

/* Why a statement failed. */
typedef enum {
    DB_OTHER_CAUSE, /* an outage, a full disk */
    DB_LOCKED,      /* its timeout ran out, and it may be tried again */
    DB_INTERRUPTED, /* a group found its connection closed, and may be tried again */
    DB_CORRUPT,
    DB_NOT_A_DATABASE,
    DB_BAD_STATEMENT, /* the fault is ours */
} db_cause;

/* Opens a SQLite path or a postgresql:// URL, or fails with NULL. */
db *db_open(const char *location, db_use use);
void db_close(db **self);
#define AUTO_DB __attribute__((cleanup(db_close))) db *

/* What messages call the database. It holds no password. */
const char *db_name(const db *self);

/* A database is opened with the timeouts of a command. */
bool db_set_timeouts(db *self, db_timeouts timeouts);

bool db_run(db *self, const db_query *query);

/* For statements that are run once. The first appends a literal of bytes, and the second a
 * condition: that a column holds a value's bytes somewhere. */
void db_append_bytes(const db *self, const void *bytes, size_t size, buffer *sql);
void db_append_contains(const db *self, const char *column, const char *value, buffer *sql);

/* The cause of the failure that is recorded. */
db_cause db_last_cause(const db *self);

/* Runs statements that have no parameters and are not kept, such as those that make tables. */
bool db_script(db *self, const char *sql);

/* Each adds a column, which holds zeros in the rows that exist. */
bool db_add_number(db *self, const char *table, const char *column);
bool db_add_bytes(db *self, const char *table, const char *column, size_t size);

typedef enum {
    DB_SNAPSHOT,  /* only reads, and sees no later change */
    DB_SHARED,    /* others may write too, where the back end allows it */
    DB_DURABLE,   /* the same, and its commit waits for the disk whatever the settings are */
    DB_EXCLUSIVE, /* waits for every other exclusive transaction */
} db_lock;

bool db_begin(db *self, db_lock lock);

/* Commits if `keep`, and otherwise rolls back. True only if it committed. */
bool db_end(db *self, bool keep);

/* The statements between these two cost one round trip to PostgreSQL, or one lock of SQLite's. So
 * their results and failures may come as late as the end, and whatever their `out`, `rows` and
 * `context` point to must last until then. Outside a transaction they may only read. The end is
 * true if `done` is, and they all succeeded. */
bool db_begin_group(db *self);
bool db_end_group(db *self, bool done);

/* A private, empty SQLite database that vanishes when it is closed, or NULL. */
db *db_open_scratch(const char *name);
/* Replaces the rows of each table of a scratch database with those of `from`. */
bool db_copy(db *from, db *scratch);

/* Counts the tables, and whether a fleet's are among them and not in the middle of a restore. */
bool db_count_tables(db *self, int64_t *all, int64_t *ours);

/* Names this life of the database by what no backup of it holds, so it changes with a restore. It
 * also changes with the schema, and on PostgreSQL with each restart or failover. */
typedef struct {
    int64_t store;  /* which file, or which run of the server */
    int64_t tables; /* which making of them */
} db_life;
bool db_get_life(db *self, db_life *life);

/* Whether connections can only take turns to write, so that more of them gain nothing. */
bool db_has_one_writer(const db *self);

/* Prepares the database for use by several processes. Call it once it is known to be ours. */
bool db_share(db *self);

/* Copies what SQLite has logged into its file, which waits for the disk but holds up no other
 * connection. Without it a DB_SERVE connection does so itself, in a commit, after 32 MiB. */
bool db_checkpoint(db *self);

#endif
