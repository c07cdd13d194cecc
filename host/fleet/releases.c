/* The tables of releases and their aliases. */
#include <stdlib.h>

#include "host/fleet/blob_store.h"
#include "host/fleet/catalogue.h"
#include "host/fleet/columns.h"

#define RELEASE_FIELDS(number, bytes, r)                                                           \
    number((r).id), SOFTWARE_FIELDS(number, bytes, (r).holds), number((r).bundle_counter),         \
        bytes((r).signed_class), bytes((r).bundle_class), bytes((r).product_class),                \
        number((r).percent), number((r).state), number((r).size), bytes((r).blob), bytes((r).key), \
        bytes((r).label), number((r).damaged), KEYS_FIELDS(number, bytes, (r).keys),               \
        bytes((r).content)

static bool load_aliases(fleet *self) {
    release_alias alias = {0};
    buffer_free(&self->aliases);
    return DB_RUN(self->db, "SELECT digest, release_id FROM aliases",
                  DB_OUT(DB_TO_BYTES(alias.digest), DB_TO_NUMBER(alias.release)),
                  DB_COLLECT(alias, &self->aliases));
}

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
    return load_aliases(self);
}

bool release_save(fleet *self, const fleet_release *release) {
    return DB_RUN(self->db, "DELETE FROM releases WHERE id = $1", DB_IN(DB_NUMBER(release->id))) &&
           DB_RUN(self->db,
                  "INSERT INTO releases VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, "
                  "$13, $14, $15, $16, $17, $18, $19, $20, $21, $22)",
                  DB_IN(AS_IN(RELEASE_FIELDS, *release))) &&
           DB_RUN(self->db,
                  "UPDATE releases SET class = $2, percent = $3, state = $4 WHERE id = $1",
                  DB_IN(DB_NUMBER(-release->id), DB_BYTES(release->product_class),
                        DB_NUMBER(release->percent), DB_NUMBER(release->state))) &&
           releases_load(self);
}

bool release_insert(fleet *self, fleet_release *release, span file) {
    return blob_store(self, release, file) && release_save(self, release);
}

bool release_add_alias(fleet *self, const release_alias *alias) {
    return DB_RUN(self->db, "INSERT INTO aliases VALUES ($1, $2) ON CONFLICT DO NOTHING",
                  DB_IN(DB_BYTES(alias->digest), DB_NUMBER(alias->release))) &&
           load_aliases(self);
}
