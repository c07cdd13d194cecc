/* Ends the connections whose requests do not arrive in time. libmicrohttpd's own timeout starts
 * again with each byte, and it shows nothing of a request until the head is whole. */
#ifndef PQB_HOST_SERVER_HTTP_DEADLINE_H
#define PQB_HOST_SERVER_HTTP_DEADLINE_H

#include <sys/queue.h>

#include "host/server/service/worker.h"

typedef struct deadline {
    LIST_ENTRY(deadline) link;
    int socket;
    _Atomic double due; /* by process_clock, or INFINITY. Any thread may set it. */
} deadline;

/* Start with {0}. It must not move once it is started. */
typedef struct {
    worker thread;
    pthread_mutex_t mutex;
    LIST_HEAD(, deadline) all;
} deadline_watch;

bool deadline_watch_start(deadline_watch *self);
void deadline_watch_stop(deadline_watch *self);

/* The socket is shut down within a second of being due. It must stay open until it is removed. */
deadline *deadline_add(deadline_watch *self, int socket, double due);
void deadline_remove(deadline_watch *self, deadline *which);

#endif
