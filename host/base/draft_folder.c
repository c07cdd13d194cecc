#include "host/base/draft_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/base/file.h"
#include "host/base/signals.h"

#define DRAFT ".pqboot-draft"
/* Files cannot all move at once. A draft takes this name when they are all there to be moved. */
#define READY ".pqboot-ready"

static bool is_at(int folder, const char *path) {
    struct stat held;
    struct stat named;
    return fstat(folder, &held) == 0 && lstat(path, &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

static bool fail_draft(const draft_folder *self) {
    return FAIL(error_class_of_errno(errno), "%s: cannot make the folder: %s", self->target,
                strerror(errno));
}

/* A draft is locked for as long as it is written. Gives -1, with ENOENT if it has gone meanwhile.
 */
static int lock_folder(const char *path) {
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0) {
        return -1;
    }
    flock(folder, LOCK_EX); /* some network file systems lock no folder */
    if (is_at(folder, path)) {
        return folder;
    }
    close(folder);
    errno = ENOENT;
    return -1;
}

/* Waits for whoever writes this draft, and removes what they leave. */
static bool remove_abandoned(const char *path) {
    const int folder = lock_folder(path);
    if (folder < 0) {
        return errno == ENOENT;
    }
    const bool removed = folder_remove(path);
    close(folder);
    return removed;
}

static bool claim(draft_folder *self) {
    for (;;) {
        if (mkdir(self->path, 0700) != 0) {
            if (errno != EEXIST || !remove_abandoned(self->path)) {
                return fail_draft(self);
            }
            continue;
        }
        self->lock = lock_folder(self->path);
        if (self->lock >= 0 || errno != ENOENT) {
            return self->lock >= 0 || fail_draft(self);
        }
    }
}

/* Calls `each` on the files of a draft until it is false. */
static bool for_each_file(const char *draft, const char *target,
                          bool (*each)(const char *from, const char *to)) {
    DIR *list = opendir(draft);
    bool done = list != NULL;
    for (const struct dirent *entry; done && (entry = readdir(list)) != NULL;) {
        AUTO_TEXT from = text_format("%s/%s", draft, entry->d_name);
        AUTO_TEXT to = text_format("%s/%s", target, entry->d_name);
        done = entry->d_name[0] == '.' || each(from, to);
    }
    if (list != NULL) {
        closedir(list);
    }
    return done;
}

static bool is_free(const char *from, const char *to) {
    (void)from;
    errno = EEXIST;
    return !file_exists(to);
}

static bool move_ready(const char *target) {
    AUTO_TEXT ready = text_format("%s/" READY, target);
    return for_each_file(ready, target, file_move) && folder_remove(ready);
}

void draft_folder_settle(const char *target) {
    AUTO_TEXT ready = text_format("%s/" READY, target);
    const int folder = lock_folder(ready);
    struct stat status;
    if (folder >= 0) {
        if (fstat(folder, &status) == 0 && status.st_uid == geteuid()) {
            move_ready(target);
        }
        close(folder);
    }
}

static bool watch(draft_folder *self) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return fail_draft(self);
    }
    AUTO_HOLD held = signals_hold(); /* and the watcher holds them for good */
    self->lifeline = ends[1];
    self->watcher = fork();
    if (self->watcher == 0) {
        char nothing;
        close(ends[1]);
        while (read(ends[0], &nothing, 1) < 0 && errno == EINTR) {
        }
        remove_abandoned(self->path);
        if (self->adds) {
            draft_folder_settle(self->target);
        }
        _exit(0);
    }
    const bool started = self->watcher > 0 || fail_draft(self);
    close(ends[0]);
    if (started) {
        setpgid(self->watcher, self->watcher); /* out of reach of a signal to the whole job */
    }
    return started;
}

static bool begin(draft_folder *self) {
    if (!watch(self) || !claim(self)) {
        return false;
    }
    self->held = signals_hold();
    return true;
}

bool draft_folder_begin(draft_folder *self, const char *target) {
    AUTO_TEXT for_parent = text_format("%s", target);
    AUTO_TEXT for_name = text_format("%s", target);
    const char *parent = dirname(for_parent);
    self->target = target;
    self->path = text_format("%s/.%.200s" DRAFT, parent, basename(for_name));
    return folder_make(parent) && begin(self);
}

bool draft_folder_begin_inside(draft_folder *self, const char *target) {
    self->target = target;
    self->path = text_format("%s/" DRAFT, target);
    self->adds = true;
    return begin(self);
}

static bool add_files(const draft_folder *self) {
    AUTO_TEXT ready = text_format("%s/" READY, self->target);
    draft_folder_settle(self->target);
    return for_each_file(self->path, self->target, is_free) && rename(self->path, ready) == 0 &&
           move_ready(self->target);
}

bool draft_folder_finish(draft_folder *self) {
    fsync(self->lock);
    if (signals_waiting(&self->held)) {
        return FAIL(ERROR_UNAVAILABLE, "%s: a signal stopped its making", self->target);
    }
    if (self->adds ? !add_files(self) : rename(self->path, self->target) != 0) {
        const bool taken = errno == ENOTEMPTY || errno == EEXIST || errno == ENOTDIR;
        return FAIL(taken ? ERROR_INPUT : error_class_of_errno(errno), "%s: %s", self->target,
                    taken ? "it exists already, and is never overwritten" : strerror(errno));
    }
    return true;
}

void draft_folder_end(draft_folder *self) {
    if (self->lock > 0) {
        if (is_at(self->lock, self->path)) { /* it was not finished */
            folder_remove(self->path);
        }
        close(self->lock);
    }
    if (self->watcher > 0) {
        kill(self->watcher, SIGKILL);
        waitpid(self->watcher, NULL, 0);
    }
    if (self->lifeline > 0) {
        close(self->lifeline);
    }
    if (self->lock > 0) {
        signals_release(&self->held);
    }
    text_free(&self->path);
    *self = (draft_folder){0};
}
