/* The handler makes only system calls, and what it reads changes only while signals are held. */
#include "host/base/interrupt.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/base/buffer.h"

typedef struct leftover {
    struct leftover *next;
    bool is_folder;
    char path[];
} leftover;

static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ};
enum {
    ENDING_COUNT = sizeof endings / sizeof endings[0]
};

static leftover *leftovers;
static pid_t last_child;
static pid_t owner; /* a child has the handler too, until it starts its program */

static sigset_t ending_set(void) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < ENDING_COUNT; i++) {
        sigaddset(&set, endings[i]);
    }
    return set;
}

sigset_t interrupt_hold(void) {
    const sigset_t set = ending_set();
    sigset_t before;
    sigprocmask(SIG_BLOCK, &set, &before);
    return before;
}

void interrupt_release(const sigset_t *held) {
    sigprocmask(SIG_SETMASK, held, NULL);
}

/* Not nftw, which allocates. It follows no link.
 * NOLINTNEXTLINE(misc-no-recursion): the folders are ours, and nest three deep at most. */
static void remove_entry(int parent, const char *name, bool with_contents) {
    if (unlinkat(parent, name, 0) == 0 || !with_contents) {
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
                remove_entry(folder, entry->d_name, true);
            }
            at += entry->d_reclen;
        }
    }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

static void end_by_signal(int number) {
    if (getpid() == owner) {
        if (last_child > 0 && waitpid(last_child, NULL, WNOHANG) == 0) {
            kill(last_child, SIGKILL);
            waitpid(last_child, NULL, 0);
        }
        for (const leftover *item = leftovers; item != NULL; item = item->next) {
            remove_entry(AT_FDCWD, item->path, item->is_folder);
        }
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_endings(void) {
    if (owner != 0) {
        return;
    }
    owner = getpid();
    const struct sigaction action = {.sa_handler = end_by_signal, .sa_mask = ending_set()};
    for (size_t i = 0; i < ENDING_COUNT; i++) {
        struct sigaction before;
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL) {
            sigaction(endings[i], &action, NULL);
        }
    }
}

void interrupt_kills(pid_t child) {
    AUTO_HOLD held = interrupt_hold();
    catch_endings();
    last_child = child;
}

void interrupt_removes(const char *path, bool is_folder) {
    AUTO_HOLD held = interrupt_hold();
    buffer memory = {0};
    leftover *added = (leftover *)buffer_extend(&memory, 0, sizeof *added + strlen(path) + 1);
    added->next = leftovers;
    added->is_folder = is_folder;
    memcpy(added->path, path, strlen(path) + 1);
    leftovers = added;
    catch_endings();
}

bool interrupt_remove_tree(const char *path) {
    remove_entry(AT_FDCWD, path, true);
    return rmdir(path) == 0 || errno == ENOENT;
}

static void forget(const char *path, bool remove) {
    AUTO_HOLD held = interrupt_hold();
    for (leftover **link = &leftovers; *link != NULL; link = &(*link)->next) {
        leftover *item = *link;
        if (strcmp(item->path, path) == 0) {
            if (remove) {
                remove_entry(AT_FDCWD, path, item->is_folder);
            }
            *link = item->next;
            free(item);
            return;
        }
    }
}

void interrupt_remove_now(const char *path) {
    forget(path, true);
}

void interrupt_forget(const char *path) {
    forget(path, false);
}
