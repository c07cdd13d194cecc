/* A SQLite connection, and the files behind it. */
#ifndef PQB_HOST_FLEET_SQLITE_FILE_H
#define PQB_HOST_FLEET_SQLITE_FILE_H

#include <sqlite3.h>

#include "host/fleet/db.h"

/* Start with {0}. */
typedef struct {
    sqlite3 *handle;
    int64_t inode;
    bool syncs; /* whether commits now wait for the disk */
    bool has_log;
    int log; /* a descriptor of the write-ahead log */
} sqlite_file;

/* A failure of SQLite's own is left in `handle`, and any other is recorded. */
bool sqlite_file_open(sqlite_file *self, const char *path, db_use use);
void sqlite_file_close(sqlite_file *self);

/* Whether the path now names another file, or none. Call it before each use of a shared file. */
bool sqlite_file_has_moved(sqlite_file *self);

/* Parts a file that has moved from its log, which SQLite would otherwise apply to whatever takes
 * the file's place. False if another process is in the way for now. */
bool sqlite_file_drop_log(sqlite_file *self);

#endif
