/* The tables of releases, their blobs and their rejections. */
#include <stdlib.h>

#include "host/fleet/blob_store.h"
#include "host/fleet/columns.h"
#include "host/fleet/rollout.h"

#define RELEASE_FIELDS(number, bytes, r)                                                           \
    number((r).id), SOFTWARE_FIELDS(number, bytes, (r).holds), number((r).bundle_counter),         \
        bytes((r).signed_class), bytes((r).bundle_class), bytes((r).product_class),                \
        number((r).percent), number((r).state), number((r).size), bytes((r).blob), bytes((r).key), \
        bytes((r).label), number((r).damaged)

#define REJECTION_FIELDS(number, bytes, r)                                                         \
    bytes((r).device), number((r).release), number((r).reverted), number((r).reason)

bool releases_load(fleet *self) {
    fleet_release release = {0};
    AUTO_BUFFER loaded = {0};
    if (!DB_RUN(self->db, "SELECT * FROM releases", DB_OUT(AS_OUT(RELEASE_FIELDS, release)),
                DB_COLLECT(release, &loaded))) {
        return false;
    }
    const buffer former = self->memory;
    self->memory = loaded;
    loaded = former;
    self->releases = (fleet_release *)self->memory.data;
    self->release_count = self->memory.size / sizeof release;
    if (self->release_count != 0) {
        qsort(self->releases, self->release_count, sizeof release, release_preference);
    }
    return true;
}

bool release_insert(fleet *self, fleet_release *release, span file) {
    release->id = (int64_t)self->release_count + 1;
    return blob_store(self, release, file) &&
           DB_RUN(self->db,
                  "INSERT INTO releases VALUES "
                  "($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)",
                  DB_IN(AS_IN(RELEASE_FIELDS, *release))) &&
           releases_load(self);
}

bool release_update(fleet *self, const fleet_release *release) {
    return DB_RUN(self->db,
                  "UPDATE releases SET class = $2, percent = $3, state = $4 WHERE id = $1",
                  DB_IN(DB_NUMBER(release->id), DB_BYTES(release->product_class),
                        DB_NUMBER(release->percent), DB_NUMBER(release->state))) &&
           releases_load(self);
}

bool rejections_of(fleet *self, const uint8_t id[PQB_DEVICE_ID_SIZE], buffer *found) {
    rejection item = {0};
    return DB_RUN(self->db, "SELECT * FROM rejections WHERE device = $1",
                  DB_IN({.bytes = id, .size = PQB_DEVICE_ID_SIZE}),
                  DB_OUT(AS_OUT(REJECTION_FIELDS, item)), DB_COLLECT(item, found));
}

bool rejections_list(fleet *self, buffer *found) {
    rejection item = {0};
    return DB_RUN(self->db, "SELECT * FROM rejections ORDER BY device, release_id",
                  DB_OUT(AS_OUT(REJECTION_FIELDS, item)), DB_COLLECT(item, found));
}

bool rejection_insert(fleet *self, const rejection *item) {
    return DB_RUN(self->db, "INSERT INTO rejections VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                  DB_IN(AS_IN(REJECTION_FIELDS, *item)));
}

bool rejections_retry(fleet *self, int64_t release) {
    return DB_RUN(self->db, "DELETE FROM rejections WHERE release_id = $1",
                  DB_IN(DB_NUMBER(release)));
}
