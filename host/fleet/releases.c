/* The tables of releases and their aliases. */
#include <stdlib.h>

#include "host/fleet/blob_store.h"
#include "host/fleet/catalogue.h"
#include "host/fleet/columns.h"
#include "host/fleet/rules.h"
#include "host/image/keys/key.h"
#include "lib/crypto/bytes.h"

#define RELEASE_FIELDS(number, bytes, r)                                                           \
    number((r).id), SOFTWARE_FIELDS(number, bytes, (r).holds), number((r).bundle_counter),         \
        bytes((r).signed_class), bytes((r).bundle_class), bytes((r).product_class),                \
        number((r).share), number((r).state), number((r).size), bytes((r).blob), bytes((r).key),   \
        bytes((r).label), number((r).damaged), KEYS_FIELDS(number, bytes, (r).keys),               \
        bytes((r).content)

/* It covers what was read from the release's file. The blob has its own digest. */
static bool checksum_of(const fleet_release *release, int64_t *checksum) {
    AUTO_BUFFER bytes = {0};
    VALUES_APPEND(&bytes, AS_IN(SOFTWARE_FIELDS, release->holds),
                  DB_NUMBER(release->bundle_counter), DB_BYTES(release->signed_class),
                  DB_BYTES(release->bundle_class), DB_BYTES(release->label),
                  AS_IN(KEYS_FIELDS, release->keys), DB_BYTES(release->content));
    uint8_t digest[DIGEST_SIZE] = {0};
    const bool done = hash_bytes("SHA256", bytes.data, bytes.size, digest);
    *checksum = pqb_load_le32(digest);
    return done;
}

typedef struct {
    fleet_release release;
    int64_t checksum; /* 0 if it was stored under schema 1 */
} release_row;

static bool list_releases(fleet *self, buffer *releases) {
    release_row row = {0};
    AUTO_BUFFER rows = {0};
    bool done = DB_RUN(self->db, "SELECT * FROM releases",
                       DB_OUT(AS_OUT(RELEASE_FIELDS, row.release), DB_TO_NUMBER(row.checksum)),
                       DB_COLLECT(row, &rows));
    for (size_t at = 0; done && at < rows.size; at += sizeof row) {
        int64_t checksum = 0;
        memcpy(&row, rows.data + at, sizeof row);
        done = checksum_of(&row.release, &checksum);
        row.release.damaged |= row.checksum != 0 && row.checksum != checksum;
        buffer_append(releases, &row.release, sizeof row.release);
    }
    return done;
}

static bool load_aliases(fleet *self) {
    release_alias alias = {0};
    buffer_free(&self->aliases);
    return DB_RUN(self->db, "SELECT digest, release_id FROM aliases",
                  DB_OUT(DB_TO_BYTES(alias.digest), DB_TO_NUMBER(alias.release)),
                  DB_COLLECT(alias, &self->aliases));
}

bool releases_load(fleet *self) {
    AUTO_BUFFER loaded = {0};
    if (!list_releases(self, &loaded)) {
        return false;
    }
    const buffer former = self->memory;
    self->memory = loaded;
    loaded = former;
    self->releases = (fleet_release *)self->memory.data;
    self->release_count = self->memory.size / sizeof(fleet_release);
    if (self->release_count != 0) {
        qsort(self->releases, self->release_count, sizeof(fleet_release), release_preference);
    }
    catalogue_index(self);
    return load_aliases(self) && rules_load(self);
}

bool release_save(fleet *self, const fleet_release *release) {
    int64_t checksum = 0;
    return checksum_of(release, &checksum) &&
           DB_RUN(self->db, "DELETE FROM releases WHERE id = $1", DB_IN(DB_NUMBER(release->id))) &&
           DB_RUN(self->db,
                  "INSERT INTO releases VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, "
                  "$13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23)",
                  DB_IN(AS_IN(RELEASE_FIELDS, *release), DB_NUMBER(checksum))) &&
           DB_RUN(self->db, "UPDATE releases SET class = $2, share = $3, state = $4 WHERE id = $1",
                  DB_IN(DB_NUMBER(-release->id), DB_BYTES(release->product_class),
                        DB_NUMBER(release->share), DB_NUMBER(release->state))) &&
           (release_is_extract(release) || rules_save(self, release)) && releases_load(self);
}

bool release_insert(fleet *self, fleet_release *release, span file) {
    return blob_store(self, release, file) && release_save(self, release);
}

bool release_add_alias(fleet *self, const release_alias *alias) {
    return DB_RUN(self->db, "INSERT INTO aliases VALUES ($1, $2) ON CONFLICT DO NOTHING",
                  DB_IN(DB_BYTES(alias->digest), DB_NUMBER(alias->release))) &&
           load_aliases(self);
}
