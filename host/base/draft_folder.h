/* A folder of files that appears whole or not at all, however the program ends.
 *
 * The files are written to a private, hidden draft. If the program is killed, a second process that
 * only waits for that removes the draft. If both die, as in a power cut, the next try does. */
#ifndef PQB_HOST_BASE_DRAFT_FOLDER_H
#define PQB_HOST_BASE_DRAFT_FOLDER_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

/* Start with {0}. */
typedef struct {
    const char *target;
    char *path; /* where to write */
    bool adds;
    int lock;
    int lifeline; /* the watcher acts when this closes */
    pid_t watcher;
    sigset_t held; /* from the lock to the end, signals that end the program wait */
} draft_folder;

/* Begins a folder that will be `target`, whose parents are made. Only its owner can read it. */
bool draft_folder_begin(draft_folder *self, const char *target);

/* Begins files to add to the folder `target`, which exists. */
bool draft_folder_begin_inside(draft_folder *self, const char *target);

/* Puts the draft in its place. It replaces nothing but an empty folder. */
bool draft_folder_finish(draft_folder *self);

/* Completes an addition to `target` that a power cut interrupted after all was written. */
void draft_folder_settle(const char *target);

/* Removes what is left of the draft. */
void draft_folder_end(draft_folder *self);
#define AUTO_DRAFT_FOLDER __attribute__((cleanup(draft_folder_end))) draft_folder

#endif
