/* The server's log of one activity's failures. No message names a device. */
#ifndef PQB_HOST_SERVER_TROUBLE_H
#define PQB_HOST_SERVER_TROUBLE_H

#include <stdbool.h>
#include <stdint.h>

/* Whether a time has come, or the clock was set back. If so, it moves the time on. */
bool is_due(int64_t *next, int64_t now, int64_t interval);

/* Start with the activity's name, and zeros. */
typedef struct {
    const char *activity; /* "check-ins" */
    bool is_reported;
    int64_t next;
} trouble;

/* Clears the recorded failure, and prints it unless one was printed in the last ten seconds. */
void trouble_report(trouble *self);

/* Says that it works again, if a failure was printed. */
void trouble_end(trouble *self);

#endif
