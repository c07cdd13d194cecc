#include "host/fleet/pseudonym_index.h"

#include <stdlib.h>
#include <string.h>

#include "lib/crypto/bytes.h"

/* A name is a keyed hash, so nobody can choose its bucket. A million devices put 122 in each. */
enum {
    BUCKETS = 1 << 16
};

typedef struct {
    uint32_t name;
    uint8_t device[ID_PREFIX_SIZE];
} entry;

static buffer *bucket_of(const pseudonym_index *self, const uint8_t name[PQB_PSEUDONYM_SIZE]) {
    return &self->buckets[pqb_load_le16(name + sizeof(uint32_t))];
}

/* Of any device, if that is NULL. */
static entry *entry_of(const pseudonym_index *self, const uint8_t name[PQB_PSEUDONYM_SIZE],
                       const uint8_t *device) {
    const buffer *bucket = self->buckets != NULL ? bucket_of(self, name) : &(buffer){0};
    entry *entries = (entry *)bucket->data;
    const uint32_t wanted = pqb_load_le32(name);
    for (size_t i = 0; i < bucket->size / sizeof *entries; i++) {
        if (entries[i].name == wanted &&
            (device == NULL || memcmp(entries[i].device, device, ID_PREFIX_SIZE) == 0)) {
            return &entries[i];
        }
    }
    return NULL;
}

void pseudonym_index_add(pseudonym_index *self, const uint8_t name[PQB_PSEUDONYM_SIZE],
                         const uint8_t device[ID_PREFIX_SIZE]) {
    if (self->buckets == NULL) {
        self->buckets = (buffer *)buffer_extend(&(buffer){0}, 0, BUCKETS * sizeof(buffer));
    }
    entry added = {.name = pqb_load_le32(name)};
    memcpy(added.device, device, sizeof added.device);
    buffer_append(bucket_of(self, name), &added, sizeof added);
    self->count++;
}

void pseudonym_index_remove(pseudonym_index *self, const uint8_t name[PQB_PSEUDONYM_SIZE],
                            const uint8_t device[ID_PREFIX_SIZE]) {
    entry *found = entry_of(self, name, device);
    if (found != NULL) {
        buffer *bucket = bucket_of(self, name);
        bucket->size -= sizeof *found;
        memmove(found, bucket->data + bucket->size, sizeof *found);
        self->count--;
    }
}

bool pseudonym_index_find(const pseudonym_index *self, const uint8_t name[PQB_PSEUDONYM_SIZE],
                          uint8_t device[ID_PREFIX_SIZE]) {
    const entry *found = entry_of(self, name, NULL);
    if (found != NULL) {
        memcpy(device, found->device, ID_PREFIX_SIZE);
    }
    return found != NULL;
}

void pseudonym_index_free(pseudonym_index *self) {
    for (size_t i = 0; self->buckets != NULL && i < BUCKETS; i++) {
        buffer_free(&self->buckets[i]);
    }
    free(self->buckets);
    *self = (pseudonym_index){0};
}
