/* How the command fails. A function that fails calls FAIL() and returns false or NULL; its callers
 * pass that up, and main prints the one line. */
#ifndef PQB_HOST_BASE_ERROR_H
#define PQB_HOST_BASE_ERROR_H

#include <stdbool.h>

typedef enum {
    ERROR_NONE = 0,
    ERROR_REFUSED = 1, /* a bad signature, no bootable image */
    ERROR_INPUT = 2,   /* wrong usage or unreadable input */
    ERROR_TIMEOUT = 3,
    ERROR_UNAVAILABLE,
    ERROR_INTERNAL,
} error_class;

/* Records a failure, unless one is already recorded. The message names the file and the cause. */
void error_record(error_class status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline bool error_false(void) {
    return false;
}

/* FAIL(status, format, ...): records a failure and is false. A macro, so that analysers see it. */
#define FAIL(...) (error_record(__VA_ARGS__), error_false())

/* ERROR_NONE and "" if nothing has failed. */
error_class error_status(void);
const char *error_message(void);
void error_clear(void);

#endif
