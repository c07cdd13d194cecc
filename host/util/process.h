/* Running another program: QEMU, gnuplot, a user's signer. No shell is involved. */
#ifndef PQB_HOST_PROCESS_H
#define PQB_HOST_PROCESS_H

#include <stdbool.h>

#include "host/util/buffer.h"

/* The descriptor under which a program finds its request's `shared_file`. */
#define PROCESS_SHARED_FILE 3

typedef struct {
    const char *const *arguments;   /* ends with NULL; the first is looked up in PATH */
    const char *const *environment; /* "NAME=value" additions, ending with NULL; or NULL */
    const char *folder;             /* where it runs; NULL for here */
    const buffer *input;            /* its standard input; NULL for none */
    buffer *output;                 /* takes its standard output, up to 64 MiB; or NULL */
    int output_file;                /* without `output`: a descriptor for it, or 0 to drop it */
    buffer *errors;                 /* takes its standard error; NULL to share ours */
    int shared_file;                /* a descriptor for it to inherit, or 0 */
    double timeout;                 /* in seconds; 0 for none */
} process_request;

typedef struct {
    int status;     /* its exit status, or 128 plus the signal that ended it */
    bool timed_out; /* it was killed for that */
} process_result;

/* Waits for the program, which never outlives this one. Fails only if it could not be run. */
bool process_run(const process_request *request, process_result *result);

/* Seconds since some fixed moment. */
double process_clock(void);

#endif
