#include "host/server/api/pool.h"

#include <time.h>

static const db_timeouts timeouts = {.lock = 1000 * POOL_PATIENCE, .silence = 3000 * POOL_PATIENCE};

bool pool_open(fleet_pool *self, const char *location) {
    *self = (fleet_pool){.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    for (size_t i = 0; i < POOL_SIZE; i++) {
        fleet *each = &self->slots[i].fleet;
        if (!fleet_open(each, location, DB_SERVE) || !db_set_timeouts(each->db, timeouts)) {
            return false;
        }
    }
    return true;
}

static struct timespec seconds_from_now(int seconds) {
    struct timespec limit;
    clock_gettime(CLOCK_MONOTONIC, &limit);
    limit.tv_sec += seconds;
    return limit;
}

static bool await_change(fleet_pool *self, const struct timespec *limit) {
    return pthread_cond_clockwait(&self->changed, &self->mutex, CLOCK_MONOTONIC, limit) == 0;
}

/* POOL_SIZE if there is none. */
static size_t first_slot(const fleet_pool *self, bool is_lent) {
    size_t slot = 0;
    while (slot < POOL_SIZE && self->slots[slot].is_lent != is_lent) {
        slot++;
    }
    return slot;
}

fleet *pool_borrow(fleet_pool *self) {
    const struct timespec limit = seconds_from_now(POOL_PATIENCE);
    pthread_mutex_lock(&self->mutex);
    while (!self->is_closing && first_slot(self, false) == POOL_SIZE &&
           await_change(self, &limit)) {
    }
    const size_t slot = self->is_closing ? POOL_SIZE : first_slot(self, false);
    if (slot != POOL_SIZE) {
        self->slots[slot].is_lent = true;
    }
    pthread_mutex_unlock(&self->mutex);
    if (slot == POOL_SIZE) {
        FAIL(ERROR_UNAVAILABLE, "the server is busy or is stopping");
        return NULL;
    }
    fleet *borrowed = &self->slots[slot].fleet;
    if (self->slots[slot].needs_recovery && !fleet_recover(borrowed)) {
        pool_return(self, borrowed);
        return NULL;
    }
    return borrowed;
}

void pool_return(fleet_pool *self, fleet *borrowed) {
    size_t slot = 0;
    while (&self->slots[slot].fleet != borrowed) {
        slot++;
    }
    pthread_mutex_lock(&self->mutex);
    self->slots[slot].needs_recovery =
        error_recorded() == ERROR_UNAVAILABLE && db_last_cause(borrowed->db) != DB_LOCKED;
    self->slots[slot].is_lent = false;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->mutex);
}

bool pool_stop(fleet_pool *self) {
    const struct timespec limit = seconds_from_now(1);
    pthread_mutex_lock(&self->mutex);
    self->is_closing = true;
    pthread_cond_broadcast(&self->changed);
    while (first_slot(self, true) != POOL_SIZE && await_change(self, &limit)) {
    }
    const bool is_idle = first_slot(self, true) == POOL_SIZE;
    pthread_mutex_unlock(&self->mutex);
    return is_idle;
}

void pool_close(fleet_pool *self) {
    for (size_t i = 0; i < POOL_SIZE; i++) {
        fleet_close(&self->slots[i].fleet);
    }
}
