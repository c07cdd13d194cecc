/* Finds a device by a hashed pseudonym, in memory. It keeps eight bytes for each, which is why it
 * is no general table: so it gives only the start of the device's id, and once in 2^48 pairs it
 * takes one name for another. */
#ifndef PQB_HOST_FLEET_PSEUDONYM_INDEX_H
#define PQB_HOST_FLEET_PSEUDONYM_INDEX_H

#include <stdbool.h>

#include "host/base/buffer.h"
#include "lib/format/short.h"

enum {
    ID_PREFIX_SIZE = 4
};

/* Start with {0}. */
typedef struct {
    buffer *buckets; /* NULL while it is empty */
    size_t count;
    /* The last change that it holds: see pseudonyms.c. */
    int64_t move;
    uint8_t move_name[PQB_PSEUDONYM_SIZE];
} pseudonym_index;

void pseudonym_index_add(pseudonym_index *self, const uint8_t name[PQB_PSEUDONYM_SIZE],
                         const uint8_t device[ID_PREFIX_SIZE]);
void pseudonym_index_remove(pseudonym_index *self, const uint8_t name[PQB_PSEUDONYM_SIZE],
                            const uint8_t device[ID_PREFIX_SIZE]);
bool pseudonym_index_find(const pseudonym_index *self, const uint8_t name[PQB_PSEUDONYM_SIZE],
                          uint8_t device[ID_PREFIX_SIZE]);
void pseudonym_index_free(pseudonym_index *self);

#endif
