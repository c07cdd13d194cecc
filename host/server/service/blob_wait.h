/* A request for part of a blob, which may have to wait for the upkeep thread. */
#ifndef PQB_HOST_SERVER_SERVICE_BLOB_WAIT_H
#define PQB_HOST_SERVER_SERVICE_BLOB_WAIT_H

#include "host/server/service/upkeep.h"

enum {
    BLOB_LIMIT = CHECKIN_PATIENCE /* seconds */
};

/* Start with the first two fields, and zero. */
typedef struct {
    uint8_t digest[DIGEST_SIZE];
    double arrived; /* by process_clock */
    uint64_t round; /* of upkeep, which it awaits; or 0 */
    bool is_prefix; /* only the digest's first PQB_BLOB_PREFIX_SIZE bytes are known yet */
} blob_wait;

typedef enum {
    BLOB_WAIT_ON, /* call again when the loop is woken */
    BLOB_WAIT_READ,
    BLOB_WAIT_ABSENT,
    BLOB_WAIT_TIMED_OUT,
} blob_wait_state;

/* Reads as blob_cache_read does. Without `has_room` to wait, what is in memory is read at once. */
blob_wait_state blob_await(blob_wait *self, upkeep *rounds, uint32_t offset, bool has_room,
                           uint8_t bytes[PQB_CHUNK_SIZE], uint32_t *total);

#endif
