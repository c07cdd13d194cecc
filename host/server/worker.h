/* A thread of the server, and the bells by which threads wake each other. */
#ifndef PQB_HOST_SERVER_WORKER_H
#define PQB_HOST_SERVER_WORKER_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* A descriptor that is readable from a ring until it is next awaited. */
bool bell_open(int *bell);
void bell_close(int *bell);
void bell_ring(int bell);
void bell_await(int bell, int milliseconds);

/* Start with the first three fields, an open bell, and zeros. */
typedef struct {
    /* Does some work, and gives the milliseconds for which to rest unless the bell rings. */
    int (*step)(void *context);
    void (*finish)(void *context); /* optional: the last thing that the thread does */
    void *context;
    int bell;
    pthread_t thread;
    bool runs;
    atomic_bool stopping;
} worker;

/* The thread takes no signals. */
bool worker_start(worker *self);

/* False if it is still stuck in a step after a second. Nothing that it uses may then be freed. */
bool worker_stop(worker *self);

#endif
