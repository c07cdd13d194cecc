#include "host/fleet/server_keys.h"

#include <string.h>

#include "host/fleet/columns.h"

bool fleet_holds_server_key(const fleet *self, const uint8_t digest[DIGEST_SIZE]) {
    for (size_t at = 0; at < self->server_keys.size; at += DIGEST_SIZE) {
        if (memcmp(self->server_keys.data + at, digest, DIGEST_SIZE) == 0) {
            return true;
        }
    }
    return false;
}

static bool list_common_keys(fleet *self, buffer *digests) {
    uint8_t digest[DIGEST_SIZE];
    return DB_RUN(self->db,
                  "SELECT digest FROM server_keys GROUP BY digest "
                  "HAVING count(*) = (SELECT count(DISTINCT server) FROM server_keys) "
                  "ORDER BY digest",
                  DB_OUT(DB_TO_BYTES(digest)), DB_COLLECT(digest, digests));
}

bool server_keys_load(fleet *self) {
    buffer loaded = {0};
    if (!list_common_keys(self, &loaded)) {
        buffer_free(&loaded);
        return false;
    }
    buffer_free(&self->server_keys);
    self->server_keys = loaded;
    return true;
}

static bool replace_rows(fleet *self, const held_keys *held, int64_t now) {
    bool done =
        DB_RUN(self->db, "DELETE FROM server_keys WHERE server = $1 OR abs(seen - $2) > $3",
               DB_IN(DB_BYTES(held->server), DB_NUMBER(now), DB_NUMBER(SERVER_RECORD_LIFETIME)));
    for (size_t i = 0; done && i < held->count; i++) {
        done =
            DB_RUN(self->db, "INSERT INTO server_keys VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                   DB_IN(DB_BYTES(held->server), DB_BYTES(held->digests[i]), DB_NUMBER(now)));
    }
    return done;
}

/* A new revision makes every server load the releases again, so only a real change gets one. */
static bool record(fleet *self, const held_keys *held, int64_t now) {
    AUTO_BUFFER before = {0};
    AUTO_BUFFER after = {0};
    if (!list_common_keys(self, &before) || !replace_rows(self, held, now) ||
        !list_common_keys(self, &after)) {
        return false;
    }
    const bool same = before.size == after.size &&
                      (after.size == 0 || memcmp(before.data, after.data, after.size) == 0);
    return same || fleet_raise_revision(self);
}

bool server_keys_record(fleet *self, const held_keys *held, int64_t now) {
    return db_begin(self->db, DB_EXCLUSIVE) && db_end(self->db, record(self, held, now)) &&
           fleet_refresh(self);
}

bool server_keys_retire(fleet *self, const held_keys *held) {
    return DB_RUN(self->db, "UPDATE server_keys SET seen = 0 WHERE server = $1",
                  DB_IN(DB_BYTES(held->server)));
}
