/* How the command fails. A function that fails calls FAIL() and returns false or NULL; its callers
 * pass that up, and main prints the one line. */
#ifndef PQB_HOST_BASE_ERROR_H
#define PQB_HOST_BASE_ERROR_H

#include <stdbool.h>

typedef enum {
    STATUS_DONE = 0,
    STATUS_REFUSED = 1, /* a bad signature, no bootable image */
    STATUS_USAGE = 2,   /* wrong usage or unreadable input */
    STATUS_TIMEOUT = 3,
} exit_status;

/* Records a failure, unless one is already recorded. The message names the file and the cause. */
void error_record(exit_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline bool error_false(void) {
    return false;
}

/* FAIL(status, format, ...): records a failure and is false. A macro, so that analysers see it. */
#define FAIL(...) (error_record(__VA_ARGS__), error_false())

/* STATUS_DONE and "" if nothing has failed. */
exit_status error_status(void);
const char *error_message(void);
void error_clear(void);

#endif
