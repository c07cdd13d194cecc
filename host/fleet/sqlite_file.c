#include "host/fleet/sqlite_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/base/error.h"

/* The file holds content keys, so only its owner may read it. SQLite gives the log the same mode.
 */
static bool find_or_create(const char *path, db_use use) {
    if (access(path, F_OK) == 0) {
        return true;
    }
    if (use == DB_READ || use == DB_EXISTING) {
        return FAIL(error_class_of_errno(errno), "%s: %s", path, strerror(errno));
    }
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    return (file >= 0 && close(file) == 0) ||
           FAIL(error_class_of_errno(errno), "%s: cannot create it: %s", path, strerror(errno));
}

static bool has_companion(const char *path, const char *suffix) {
    AUTO_TEXT name = text_format("%s%s", path, suffix);
    return access(name, F_OK) == 0;
}

static bool is_writable(const char *path) {
    AUTO_TEXT folder = text_format("%s", path);
    return access(path, W_OK) == 0 && access(dirname(folder), W_OK) == 0;
}

static bool open_immutable(sqlite_file *self, const char *path) {
    AUTO_BUFFER uri = {0};
    buffer_printf(&uri, "file:");
    for (; *path != '\0'; path++) {
        buffer_printf(&uri, "%%%02X", (unsigned char)*path);
    }
    buffer_printf(&uri, "?immutable=1");
    return sqlite3_open_v2((const char *)uri.data, &self->handle,
                           SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) == SQLITE_OK;
}

/* Even to read, SQLite makes a log and an index of it beside the file, and leaves them. If they are
 * not both there, no process has the file open, and it can be read without them or any lock. */
static bool open_unwritable(sqlite_file *self, const char *path) {
    if (!has_companion(path, "-wal")) {
        return open_immutable(self, path);
    }
    const bool in_use = has_companion(path, "-shm");
    return sqlite3_open_v2(path, &self->handle, SQLITE_OPEN_READONLY,
                           in_use ? NULL : "unix-none") == SQLITE_OK &&
           (in_use || sqlite3_exec(self->handle, "PRAGMA locking_mode = EXCLUSIVE", NULL, NULL,
                                   NULL) == SQLITE_OK);
}

bool sqlite_file_open(sqlite_file *self, const char *path, db_use use) {
    if (!find_or_create(path, use)) {
        return false;
    }
    /* Names such as ":memory:" and "file:x" would mean something else to SQLite. */
    AUTO_TEXT whole = realpath(path, NULL);
    struct stat status;
    if (whole == NULL || stat(whole, &status) != 0) {
        return FAIL(error_class_of_errno(errno), "%s: %s", path, strerror(errno));
    }
    self->inode = (int64_t)status.st_ino;
    if (is_writable(whole)) {
        /* One thread at a time uses a connection. */
        return sqlite3_open_v2(whole, &self->handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                               NULL) == SQLITE_OK;
    }
    return use == DB_READ ? open_unwritable(self, whole)
                          : FAIL(ERROR_INPUT, "%s: cannot write to it, or to its folder", path);
}

void sqlite_file_close(sqlite_file *self) {
    sqlite3_close(self->handle);
    if (self->has_log) {
        close(self->log);
    }
    *self = (sqlite_file){0};
}

static char *companion_path(const sqlite_file *self, const char *suffix) {
    return text_format("%s%s", sqlite3_db_filename(self->handle, "main"), suffix);
}

bool sqlite_file_has_moved(sqlite_file *self) {
    int moved = 0;
    (void)sqlite3_file_control(self->handle, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    if (!moved && !self->has_log) {
        AUTO_TEXT path = companion_path(self, "-wal");
        self->log = open(path, O_RDONLY | O_CLOEXEC);
        self->has_log = self->log >= 0;
    }
    return moved;
}

bool sqlite_file_drop_log(sqlite_file *self) {
    if (!self->has_log) {
        return true;
    }
    /* Of all who had the file open, only the first finds the log still in its place. */
    if (flock(self->log, LOCK_EX | LOCK_NB) != 0) {
        return false;
    }
    AUTO_TEXT log = companion_path(self, "-wal");
    AUTO_TEXT index = companion_path(self, "-shm");
    struct stat ours;
    struct stat there;
    if (fstat(self->log, &ours) == 0 && stat(log, &there) == 0 && ours.st_dev == there.st_dev &&
        ours.st_ino == there.st_ino) {
        /* The old file may have been kept under another name. */
        (void)sqlite3_wal_checkpoint_v2(self->handle, NULL, SQLITE_CHECKPOINT_FULL, NULL, NULL);
        unlink(index);
        unlink(log);
    }
    return true;
}
