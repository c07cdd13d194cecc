#include "host/server/service/blob_wait.h"

#include "host/base/process.h"

enum {
    FRESHNESS_LIMIT = 1 /* seconds */
};

/* A blob that is not in memory needs a round of upkeep. So that a withdrawal counts at once, a
 * first block waits for one too, though briefly, and it may be a round that fails. */
blob_wait_state blob_await(blob_wait *self, upkeep *rounds, uint32_t offset, bool has_room,
                           uint8_t bytes[PQB_CHUNK_SIZE], uint32_t *total) {
    const bool has_asked = self->round != 0;
    const bool has_tried = has_asked && rounds->ended >= self->round;
    const bool is_current = has_asked && rounds->current >= self->round;
    const double waited = process_clock() - self->arrived;
    self->is_prefix = self->is_prefix && !blob_cache_complete(&rounds->cache, self->digest);
    const blob_reading found = blob_cache_read(&rounds->cache, self->digest, offset, bytes, total);
    const bool may_wait = waited < FRESHNESS_LIMIT && has_room;
    if (found == BLOB_READ && (offset != 0 || has_tried || !may_wait)) {
        return BLOB_WAIT_READ;
    }
    if (found == BLOB_UNKNOWN && is_current) {
        return BLOB_WAIT_ABSENT;
    }
    if (!has_asked || is_current) {
        self->round = upkeep_ask(rounds);
    }
    return waited < BLOB_LIMIT ? BLOB_WAIT_ON : BLOB_WAIT_TIMED_OUT;
}
