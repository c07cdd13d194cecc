/* How the host's libraries fail. A function that fails calls FAIL() and returns false or NULL, and
 * its callers pass that up. The class and the message wait in a record of the calling thread, for
 * the program to turn into an exit status or a response. */
#ifndef PQB_HOST_BASE_ERROR_H
#define PQB_HOST_BASE_ERROR_H

#include <stdbool.h>

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,       /* the request, or a file that it names, is wrong or cannot be read */
    ERROR_REFUSED,     /* it was understood, and a check says no: a bad signature, say */
    ERROR_UNAVAILABLE, /* it may work later: a database outage, a missing program, a full disk */
    ERROR_INTERNAL,    /* a fault of pqboot, or of a library under it */
} error_class;

/* Records a failure, unless one is already recorded. The message names the file and the cause. */
void error_record(error_class kind, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same for something that is unavailable because a time limit ran out. */
void error_record_timeout(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Puts "SUBJECT: " before the recorded message, for a caller that knows where a value came from.
 * It is false, as in `version_parse(text, &version) || error_prefix(where)`. */
bool error_prefix(const char *subject);

/* The class of a failed system call. A wrong path is input, and a full disk is unavailable. */
error_class error_class_of_errno(int number);

static inline bool error_false(void) {
    return false;
}

/* FAIL(class, format, ...): records a failure and is false. A macro, so that analysers see it. */
#define FAIL(...) (error_record(__VA_ARGS__), error_false())
#define FAIL_TIMEOUT(...) (error_record_timeout(__VA_ARGS__), error_false())

/* What is recorded: ERROR_NONE, false and "" if nothing has failed. */
error_class error_recorded(void);
bool error_timed_out(void);
const char *error_message(void);
void error_clear(void);

/* "input", "refused", "unavailable" or "internal" */
const char *error_class_name(error_class kind);

#endif
