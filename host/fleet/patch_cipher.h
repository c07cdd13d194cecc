/* A release's patches and their index as they travel: see lib/format/patch_index.h. */
#ifndef PQB_HOST_FLEET_PATCH_CIPHER_H
#define PQB_HOST_FLEET_PATCH_CIPHER_H

#include "host/image/container.h"
#include "lib/format/patch_index.h"

/* What an index says of a patch. */
typedef struct {
    uint8_t id[PQB_PATCH_ID_SIZE];
    int64_t size;
    int64_t base_mark; /* from patch_base_mark */
} patch_entry;

/* How a device tells that it runs this image. 0 for an empty one. */
uint32_t patch_base_mark(span base);

/* The bytes that a device fetches for a patch, leaving out CoAP's. */
static inline int64_t patch_fetched_size(const patch_entry *entry) {
    return entry->size + (entry->size + PQB_PATCH_BLOCK - 1) / PQB_PATCH_BLOCK * PQB_TAG_SIZE;
}

/* Each of these two chooses an id, and fills an empty buffer with what is served. `file` is the
 * release, and `key` its content key. This one sets the entry's id and size. */
bool patch_encrypt(const uint8_t key[32], span file, span patch, patch_entry *entry,
                   buffer *served);
/* A device tries the entries in this order. There are at most PQB_INDEX_ENTRIES. */
bool patch_index_encrypt(const uint8_t key[32], span file, const patch_entry *entries, size_t count,
                         buffer *served);

/* Whether what is served decrypts, and has its right size. Neither records a failure. */
bool patch_decrypts(const uint8_t key[32], uint32_t release_size, const patch_entry *entry,
                    span served);
bool patch_index_decrypts(const uint8_t key[32], span served);

#endif
