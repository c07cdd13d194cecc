#include "host/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/base/signals.h"

static bool fail_errno(const char *path, const char *action) {
    return FAIL(error_class_of_errno(errno), "%s: cannot %s: %s", path, action, strerror(errno));
}

static bool read_all(int file, const char *path, size_t limit, buffer *out) {
    struct stat status;
    bool too_large =
        fstat(file, &status) == 0 && S_ISREG(status.st_mode) && (uint64_t)status.st_size > limit;
    uint8_t block[16384];
    ssize_t got = 1;
    for (size_t total = 0; !too_large && got > 0; too_large = total > limit) {
        got = read(file, block, sizeof block);
        if (got >= 0) {
            buffer_append(out, block, (size_t)got);
            total += (size_t)got;
        }
    }
    explicit_bzero(block, sizeof block);
    if (too_large) {
        return FAIL(ERROR_INPUT, "%s: larger than the limit of %zu bytes", path, limit);
    }
    return got == 0 || fail_errno(path, "read");
}

bool file_read(const char *path, size_t limit, buffer *out) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return fail_errno(path, "read");
    }
    const bool done = read_all(file, path, limit, out);
    close(file);
    return done;
}

bool file_read_head(const char *path, size_t size, buffer *out) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return fail_errno(path, "read");
    }
    const ssize_t got = read(file, buffer_extend(out, 0, size), size);
    const bool done = got >= 0 || fail_errno(path, "read");
    out->size -= size - (done ? (size_t)got : 0);
    close(file);
    return done;
}

static bool write_all(int file, const uint8_t *data, size_t size) {
    while (size > 0) {
        const ssize_t written = write(file, data, size);
        if (written < 0) {
            return false;
        }
        data += written;
        size -= (size_t)written;
    }
    return true;
}

bool file_move(const char *from, const char *to) {
    /* Some file systems have no hard links, and others no exclusive rename. */
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0 ||
           (errno == EINVAL && link(from, to) == 0 && unlink(from) == 0);
}

static bool publish(const char *temporary, const char *path, bool replace) {
    return replace ? rename(temporary, path) == 0 : file_move(temporary, path);
}

static bool write_whole(const char *path, const void *data, size_t size, mode_t mode,
                        bool replace) {
    AUTO_HOLD held = signals_hold();
    uint8_t random[6];
    if (getentropy(random, sizeof random) != 0) {
        return fail_errno(path, "write");
    }
    /* Not mkstemp, whose mode is fixed: reading the umask means setting it, for every thread. */
    AUTO_TEXT suffix = text_hex(random, sizeof random);
    AUTO_TEXT temporary = text_format("%s.%s", path, suffix);
    const int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0) {
        return fail_errno(path, "write");
    }
    const bool done =
        (write_all(file, data, size) && fsync(file) == 0 && publish(temporary, path, replace)) ||
        fail_errno(path, "write");
    close(file);
    unlink(temporary);
    return done;
}

bool file_write(const char *path, const void *data, size_t size, mode_t mode) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return FAIL(ERROR_INPUT, "%s: cannot write: it is not a regular file", path);
    }
    /* A symbolic link stays a link: what it points to is replaced. */
    AUTO_TEXT target = realpath(path, NULL);
    struct stat link_status;
    const bool is_link = lstat(path, &link_status) == 0 && S_ISLNK(link_status.st_mode);
    return write_whole(is_link && target != NULL ? target : path, data, size, mode, true);
}

bool file_create(const char *path, const void *data, size_t size, mode_t mode) {
    return write_whole(path, data, size, mode, false);
}

bool file_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool folder_make(const char *path) {
    AUTO_TEXT prefix = text_format("%s/", path);
    for (char *slash = strchr(prefix + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST) {
            return fail_errno(path, "make the folder");
        }
        *slash = '/';
    }
    struct stat status;
    return (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) ||
           FAIL(ERROR_INPUT, "%s: it is not a folder", path);
}

/* Not nftw, which allocates. It follows no link.
 * NOLINTNEXTLINE(misc-no-recursion): the folders are ours, and nest three deep at most. */
static void remove_entry(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0) {
        return;
    }
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0) {
        return;
    }
    _Alignas(struct dirent64) char entries[2048];
    for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
                remove_entry(folder, entry->d_name);
            }
            at += entry->d_reclen;
        }
    }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

bool folder_remove(const char *path) {
    remove_entry(AT_FDCWD, path);
    return rmdir(path) == 0 || errno == ENOENT;
}

char *folder_temporary(void) {
    const char *parent = getenv("TMPDIR");
    parent = parent != NULL && *parent != '\0' ? parent : "/tmp";
    char *path = text_format("%s/pqboot.XXXXXX", parent);
    if (mkdtemp(path) == NULL) {
        fail_errno(parent, "make a temporary folder");
        text_free(&path);
    }
    return path;
}

void folder_discard(char **path) {
    if (*path != NULL) {
        folder_remove(*path);
        text_free(path);
    }
}

char *file_shipped(const char *name) {
    AUTO_TEXT program = realpath("/proc/self/exe", NULL);
    return text_format("%s/share/pqboot/%s", program != NULL ? dirname(dirname(program)) : "/usr",
                       name);
}
