/* A thread of the server, and the wakeups by which threads wake each other. */
#ifndef PQB_HOST_SERVER_SERVICE_WORKER_H
#define PQB_HOST_SERVER_SERVICE_WORKER_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* A descriptor that is readable from a wakeup_send until it is next awaited. */
bool wakeup_open(int *wakeup);
void wakeup_close(int *wakeup);
void wakeup_send(int wakeup);
void wakeup_await(int wakeup, int milliseconds);

/* Start with the first three fields, an open wakeup, and zeros. */
typedef struct {
    /* Does some work, and gives the milliseconds for which to rest unless it is woken. */
    int (*step)(void *context);
    void (*finish)(void *context); /* optional: the last thing that the thread does */
    void *context;
    int wakeup;
    pthread_t thread;
    bool runs;
    atomic_bool stopping;
} worker;

/* The thread takes no signals. */
bool worker_start(worker *self);

/* False if it is still stuck in a step after a second. Nothing that it uses may then be freed. */
bool worker_stop(worker *self);

#endif
