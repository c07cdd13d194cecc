/* Running another program: QEMU, gnuplot, a user's signer. No shell is involved. */
#ifndef PQB_HOST_BASE_PROCESS_H
#define PQB_HOST_BASE_PROCESS_H

#include <stdbool.h>

#include "host/base/buffer.h"

enum {
    PROCESS_SHARED_FILES = 3
};

typedef struct {
    const char *const *arguments;   /* ends with NULL; the first is looked up in PATH */
    const char *name;               /* for messages; NULL for the first argument */
    const char *const *environment; /* "NAME=value" additions, ending with NULL; or NULL */
    const char *folder;             /* where it runs; NULL for here */
    const buffer *input;            /* its standard input; NULL for none */
    buffer *output;                 /* takes its standard output, up to 64 MiB; or NULL */
    size_t output_limit;            /* a lower limit, or 0. Printing more ends it, as a failure. */
    int output_file;                /* without `output`: a descriptor for it, or 0 to drop it */
    buffer *errors;                 /* takes its standard error; NULL to share ours */
    double timeout;                 /* in seconds; 0 for none */
    /* Descriptors for it to inherit, under the same numbers; 0 for none. */
    int shared_files[PROCESS_SHARED_FILES];
    /* Optional: work to do, again and again, while it runs. Each call may wait this long. */
    void (*meanwhile)(void *context, int milliseconds);
    void *context;
} process_request;

typedef struct {
    int status;     /* its exit status, or 128 plus the signal that ended it */
    bool timed_out; /* it was killed for that */
} process_result;

/* Waits for the program, which never outlives this one: a signal such as Ctrl-C's is delivered once
 * the program is killed and gone. Fails only if it could not be run, or printed too much. SIGCHLD
 * must not be ignored. */
bool process_run(const process_request *request, process_result *result);

/* Seconds since some fixed moment. */
double process_clock(void);

#endif
