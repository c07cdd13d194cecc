#include "host/server/coap/uploads.h"

#include <limits.h>
#include <string.h>

static void restart(upload *self) {
    self->serial = 0;
    self->answered = false;
    self->format = -1;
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

/* One host has any port of an IPv4 address, or any address of an IPv6 /64. */
static bool same_host(const peer *a, const peer *b) {
    static const uint8_t mapped[12] = {[10] = 0xFF, [11] = 0xFF};
    const bool ipv4 = memcmp(a->bytes, mapped, sizeof mapped) == 0 ||
                      memcmp(b->bytes, mapped, sizeof mapped) == 0;
    return memcmp(a->bytes, b->bytes, ipv4 ? 16 : 8) == 0;
}

/* The higher, the sooner it goes: an expired upload, an answered one, and then one of the host that
 * would hold the most of the set. The newcomer counts for its host, which also loses a tie. */
static int eviction_rank(const upload *set, const upload *way, const peer *newcomer, int64_t now) {
    if (way->expires <= now) {
        return INT_MAX;
    }
    if (way->answered) {
        return INT_MAX - 1;
    }
    int halves = same_host(&way->key.from, newcomer) ? 3 : 0;
    for (const upload *other = set; other < set + UPLOAD_WAYS; other++) {
        halves += same_host(&way->key.from, &other->key.from) ? 2 : 0;
    }
    return halves;
}

/* Among equals, the oldest. */
static upload *choose_victim(upload *set, const peer *newcomer, int64_t now) {
    upload *victim = set;
    int most = 0;
    for (upload *way = set; way < set + UPLOAD_WAYS; way++) {
        const int found = eviction_rank(set, way, newcomer, now);
        if (found > most || (found == most && way->expires < victim->expires)) {
            victim = way;
            most = found;
        }
    }
    return victim;
}

upload *upload_claim(upload_table *table, uint32_t hash, const upload_key *key, int64_t now) {
    upload *found = upload_find(table, hash, key, now);
    if (found == NULL) {
        found = choose_victim(table->sets[hash % UPLOAD_SETS], &key->from, now);
        found->key = *key;
        restart(found);
    }
    found->expires = now + UPLOAD_LIFETIME;
    return found;
}

void upload_store(upload *self, size_t offset, const uint8_t *block, size_t size, int64_t format) {
    if (format >= 0 && self->format >= 0 && format != self->format) {
        restart(self);
    }
    for (size_t at = 0; at < size; at += UPLOAD_UNIT) {
        const size_t length = size - at < UPLOAD_UNIT ? size - at : UPLOAD_UNIT;
        if (self->has[(offset + at) / UPLOAD_UNIT] &&
            memcmp(self->body + offset + at, block + at, length) != 0) {
            restart(self);
            break;
        }
    }
    self->format = format >= 0 ? format : self->format;
    memcpy(self->body + offset, block, size);
    memset(self->has + offset / UPLOAD_UNIT, true, (size + UPLOAD_UNIT - 1) / UPLOAD_UNIT);
}

bool upload_is_whole(const upload *self) {
    return memchr(self->has, false, sizeof self->has) == NULL;
}

void upload_answer(void *context, uint64_t serial, const uint8_t response[PQB_RESPONSE_SIZE]) {
    upload *self = context;
    if (self->serial == serial) {
        memcpy(self->response, response, sizeof self->response);
        self->answered = true;
    }
}
