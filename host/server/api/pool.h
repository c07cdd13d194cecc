/* The API's connections to the database, which its threads borrow in turn. */
#ifndef PQB_HOST_SERVER_API_POOL_H
#define PQB_HOST_SERVER_API_POOL_H

#include <pthread.h>

#include "host/fleet/fleet.h"

enum {
    POOL_SIZE = 4,
    POOL_PATIENCE = 10, /* seconds, for a connection and for a lock */
};

/* Start with {0}. It must not move once it is open. */
typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool is_closing;
    struct {
        fleet fleet;
        bool is_lent;
        bool needs_recovery;
    } slots[POOL_SIZE];
} fleet_pool;

bool pool_open(fleet_pool *self, const char *location);

/* Fails with NULL. */
fleet *pool_borrow(fleet_pool *self);
/* Call it while any failure that the borrower met is still recorded. */
void pool_return(fleet_pool *self, fleet *borrowed);

/* Lends no more. False if a connection is still lent after a second. */
bool pool_stop(fleet_pool *self);
void pool_close(fleet_pool *self);

#endif
