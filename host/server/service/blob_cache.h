/* The blobs that are on offer, with their patches and indexes, in memory. The server's loop reads
 * them, and the upkeep thread alone changes the list or its bytes. */
#ifndef PQB_HOST_SERVER_SERVICE_BLOB_CACHE_H
#define PQB_HOST_SERVER_SERVICE_BLOB_CACHE_H

#include <pthread.h>

#include "host/fleet/patch_store.h"

enum {
    CACHE_SPARE_BYTES = 32 << 20, /* beyond this, only blobs that are being fetched stay */
    CACHE_IDLE_SECONDS = 3600,
};

typedef struct {
    uint8_t name[DIGEST_SIZE];
    fleet_release release;
    stored_patch patch; /* zeros for the release's own blob */
    bool is_checked;
    bool is_lost; /* a patch that is damaged or has gone */
    buffer bytes; /* or empty */
    double asked; /* when a device last asked for it, by process_clock; or 0 */
} cached_blob;

/* Start with BLOB_CACHE_EMPTY. */
typedef struct {
    pthread_mutex_t mutex;
    cached_blob *blobs;
    size_t count;
    size_t release_count; /* their own blobs come first */
    size_t held_bytes;
} blob_cache;
#define BLOB_CACHE_EMPTY                                                                           \
    { .mutex = PTHREAD_MUTEX_INITIALIZER }

void blob_cache_free(blob_cache *self);

typedef enum {
    BLOB_UNKNOWN,
    BLOB_NOT_LOADED,
    BLOB_READ,
} blob_reading;

/* For the loop: fills in a blob's digest from its first PQB_BLOB_PREFIX_SIZE bytes, if it is
 * listed. */
bool blob_cache_complete(blob_cache *self, uint8_t digest[DIGEST_SIZE]);

/* For the loop: gives the blob's size, and up to a chunk of its bytes from `offset`. */
blob_reading blob_cache_read(blob_cache *self, const uint8_t digest[DIGEST_SIZE], uint32_t offset,
                             uint8_t bytes[PQB_CHUNK_SIZE], uint32_t *total);

/* Lists the fleet's releases that are served, and keeps what it had of them. */
bool blob_cache_list(blob_cache *self, fleet *from);

/* Whether a blob is new, or is being asked for and is not in memory. */
bool blob_cache_lacks(blob_cache *self, const cached_blob *blob);

/* Takes the checked bytes of a blob, if they are worth keeping. With none, it is lost. */
void blob_cache_fill(blob_cache *self, cached_blob *blob, buffer *bytes);

/* Gives up idle blobs, for as long as it holds too much. */
void blob_cache_trim(blob_cache *self);

#endif
