#include "host/server/uploads.h"

#include <string.h>

static void restart(upload *self) {
    self->answered = false;
    memset(self->has, 0, sizeof self->has);
}

upload *upload_find(upload_table *table, uint32_t hash, const upload_key *key, int64_t now) {
    upload *set = table->sets[hash % UPLOAD_SETS];
    for (upload *way = set; way < set + UPLOAD_WAYS; way++) {
        if (way->expires > now && memcmp(&way->key, key, sizeof *key) == 0) {
            return way;
        }
    }
    return NULL;
}

/* Expired uploads go first, then answered ones, then unfinished ones; the oldest of each. */
static int64_t worth(const upload *self, int64_t now) {
    if (self->expires <= now) {
        return 0;
    }
    return self->expires - now + (self->answered ? 0 : UPLOAD_LIFETIME);
}

upload *upload_claim(upload_table *table, uint32_t hash, const upload_key *key, int64_t now) {
    upload *found = upload_find(table, hash, key, now);
    if (found == NULL) {
        upload *set = table->sets[hash % UPLOAD_SETS];
        found = set;
        for (upload *way = set + 1; way < set + UPLOAD_WAYS; way++) {
            found = worth(way, now) < worth(found, now) ? way : found;
        }
        found->key = *key;
        restart(found);
    }
    found->expires = now + UPLOAD_LIFETIME;
    return found;
}

void upload_store(upload *self, size_t offset, const uint8_t *block, size_t size) {
    for (size_t at = 0; at < size; at += UPLOAD_UNIT) {
        const size_t length = size - at < UPLOAD_UNIT ? size - at : UPLOAD_UNIT;
        if (self->has[(offset + at) / UPLOAD_UNIT] &&
            memcmp(self->body + offset + at, block + at, length) != 0) {
            restart(self);
            break;
        }
    }
    memcpy(self->body + offset, block, size);
    memset(self->has + offset / UPLOAD_UNIT, true, (size + UPLOAD_UNIT - 1) / UPLOAD_UNIT);
}

bool upload_is_whole(const upload *self) {
    return memchr(self->has, false, sizeof self->has) == NULL;
}
