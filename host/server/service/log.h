/* The server says what happens only through a callback. No line names a device or an address. */
#ifndef PQB_HOST_SERVER_SERVICE_LOG_H
#define PQB_HOST_SERVER_SERVICE_LOG_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    SERVER_NEWS,
    SERVER_WARNING,
} server_log_level;

/* Any of the server's threads may call `write`, even at once. The line has no newline. With zeros,
 * nothing is logged. */
typedef struct {
    void (*write)(void *context, server_log_level level, const char *line);
    void *context;
} server_log;

void server_say(const server_log *log, server_log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* One activity's failures, which may come many times a second. Start with the first two fields, and
 * zeros. */
typedef struct {
    server_log log;
    const char *activity; /* "check-ins" */
    bool is_reported;
    int64_t next;
} failure_log;

/* Clears the recorded failure, and logs it unless one was logged in the last ten seconds. */
void failure_log_report(failure_log *self);

/* Says that it works again, if a failure was logged. */
void failure_log_recovered(failure_log *self);

/* Whether a time has come, or the clock was set back. If so, it moves the time on. */
bool is_due(int64_t *next, int64_t now, int64_t interval);

#endif
