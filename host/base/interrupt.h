/* What must not outlast the command when a signal such as Ctrl-C's ends it: its child, and its
 * temporary files. The command still ends by that signal. A signal that is ignored, or that has a
 * handler already, is left alone. For one thread. */
#ifndef PQB_HOST_BASE_INTERRUPT_H
#define PQB_HOST_BASE_INTERRUPT_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

/* Makes those signals wait until the end of a scope: `AUTO_HOLD held = interrupt_hold();`
 * Hold them from making something until it is named below. */
sigset_t interrupt_hold(void);
void interrupt_release(const sigset_t *held);
#define AUTO_HOLD __attribute__((cleanup(interrupt_release), unused)) const sigset_t

/* The child to kill before anything is removed. Once it has been waited for, it is left alone. */
void interrupt_kills(pid_t child);

/* A file, or a folder and all that it holds, to remove. */
void interrupt_removes(const char *path, bool is_folder);

/* Removes one of those now, and forgets it. */
void interrupt_remove_now(const char *path);
void interrupt_forget(const char *path);

/* Removes any folder and all that it holds. Records no failure, and sets errno. */
bool interrupt_remove_tree(const char *path);

#endif
