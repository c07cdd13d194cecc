/* The thread that keeps a server in step with its database, its keys and its clock, over a
 * connection of its own. It works in rounds: four a second, and one whenever the loop asks. */
#ifndef PQB_HOST_SERVER_SERVICE_UPKEEP_H
#define PQB_HOST_SERVER_SERVICE_UPKEEP_H

#include "host/fleet/supervision.h"
#include "host/server/service/blob_cache.h"
#include "host/server/service/key_watch.h"
#include "host/server/service/log.h"
#include "host/server/service/worker.h"

/* Start with {0}. It must not move once it is open. */
typedef struct {
    fleet fleet;
    key_watch *keys;
    blob_cache cache;
    worker thread;
    int loop_wakeup;

    /* Rounds are numbered from 1. */
    _Atomic uint64_t begun;
    _Atomic uint64_t ended;
    _Atomic uint64_t current;  /* the last that brought the cache up to date */
    _Atomic double current_at; /* when it did, by process_clock */

    failure_log failures;
    double locked_since; /* by process_clock; or 0 */
    bool needs_recovery;
    int64_t listed_revision;
    held_keys held;
    int64_t recorded_revision; /* or 0 if `held` must be recorded */
    bool barriers_are_right;
    supervisor supervisor;
    uint64_t checkpointed; /* the count of accepted check-ins at the last checkpoint */
    size_t next_to_check;
    int64_t last_time;
    int64_t next_scan;
    int64_t next_record;
    int64_t next_check;
} upkeep;

/* Connects, and makes the first round. Each round wakes the loop once it has seen to the blobs. It
 * shares the log of `keys`. */
bool upkeep_open(upkeep *self, const char *location, key_watch *keys, int loop_wakeup);
/* Call it once the thread has stopped. */
void upkeep_close(upkeep *self);

void upkeep_round(upkeep *self, int64_t now);

/* Asks for a round, and gives the number of the first that begins after this call. */
uint64_t upkeep_ask(upkeep *self);

#endif
