#include "host/fleet/backfill.h"

#include "host/fleet/blob.h"
#include "host/fleet/blob_store.h"
#include "host/fleet/catalogue.h"
#include "host/fleet/columns.h"
#include "host/fleet/release_file.h"

static bool add_columns(db *into) {
    static const struct {
        const char *table;
        const char *name;
        size_t size; /* 0 for a number */
    } columns[] = {
        {"releases", "ed25519_key", 32},    {"releases", "mldsa_keys", 32},
        {"releases", "server_key", 32},     {"releases", "root_key", 8},
        {"releases", "content", 32},        {"devices", "first_image", 32},
        {"devices", "first_content", 32},   {"devices", "ed25519_key", 32},
        {"devices", "mldsa_keys", 32},      {"devices", "server_key", 32},
        {"devices", "root_key", 8},         {"reports", "peak_rank", 0},
        {"reports", "peak_counter", 0},     {"reports", "peak_ed25519_key", 32},
        {"reports", "peak_mldsa_keys", 32}, {"reports", "latest_token", 12},
        {"reports", "latest_arrived", 0},   {"reports", "fell_to", 12},
        {"rejections", "failures", 0},      {"rejections", "strikes", 0},
        {"rejections", "rank", 0},          {"rejections", "version", 0},
    };
    bool done = true;
    for (size_t i = 0; done && i < sizeof columns / sizeof columns[0]; i++) {
        done = columns[i].size == 0
                   ? db_add_number(into, columns[i].table, columns[i].name)
                   : db_add_bytes(into, columns[i].table, columns[i].name, columns[i].size);
    }
    return done;
}

/* A crash, a watchdog or an expired trial (0x0502 to 0x0504) stays held against a release. Any
 * other failure may have been a power cut or a wrong offer, and counts as one strike. */
static bool fill_rows(db *into) {
    return db_script(
        into,
        "DROP TABLE IF EXISTS aliases;"
        "CREATE TABLE aliases (digest BYTEA NOT NULL PRIMARY KEY, release_id BIGINT NOT NULL);"
        "UPDATE devices SET first_image = image;"
        "UPDATE reports SET peak_rank = rank, peak_counter = floor WHERE trial = 0;"
        "UPDATE rejections SET failures = 1, "
        "strikes = CASE WHEN reason BETWEEN 1282 AND 1284 THEN 4 ELSE 1 END, "
        "version = coalesce((SELECT version FROM reports WHERE id = device), 0)");
}

static bool insert_extract(db *into, const fleet_release *release, span file) {
    fleet_release extract;
    AUTO_BUFFER wrapped = {0};
    return release_extract(release, file, &extract, &wrapped) &&
           blob_store(&(fleet){.db = into}, &extract, span_of(&wrapped)) &&
           DB_RUN(into,
                  "INSERT INTO releases SELECT -id, $2, bundle, 0, 0, rank, bundle_counter, $3, "
                  "bundle_class, class, percent, state, $4, $5, $6, $7, 0, ed25519_key, "
                  "mldsa_keys, server_key, root_key, $2 FROM releases WHERE id = $1",
                  DB_IN(DB_NUMBER(release->id), DB_BYTES(extract.holds.image),
                        DB_BYTES(extract.signed_class), DB_NUMBER(extract.size),
                        DB_BYTES(extract.blob), DB_BYTES(extract.key), DB_BYTES(extract.label)));
}

static bool fill_release(db *into, fleet_release *release) {
    AUTO_BUFFER blob = {0};
    AUTO_BUFFER file = {0};
    bool sound = false;
    if (!blob_load(&(fleet){.db = into}, release, &blob, &sound)) {
        return false;
    }
    if (!sound || !blob_decrypt(span_of(&blob), (uint32_t)release->size, release->key, &file)) {
        return DB_RUN(into, "UPDATE releases SET damaged = 1 WHERE id = $1",
                      DB_IN(DB_NUMBER(release->id)));
    }
    return release_read_names(db_name(into), span_of(&file), release) &&
           DB_RUN(into,
                  "UPDATE releases SET (ed25519_key, mldsa_keys, server_key, root_key, content) = "
                  "($2, $3, $4, $5, $6) WHERE id = $1",
                  DB_IN(DB_NUMBER(release->id), AS_IN(KEYS_FIELDS, release->keys),
                        DB_BYTES(release->content))) &&
           (!release_has_image(release) || !release_has_bundle(release) ||
            insert_extract(into, release, span_of(&file)));
}

bool add_planning_records(db *into) {
    fleet_release each = {0};
    AUTO_BUFFER all = {0};
    bool done = add_columns(into) && fill_rows(into) &&
                DB_RUN(into, "SELECT id, image, bundle, size, digest, content_key FROM releases",
                       DB_OUT(DB_TO_NUMBER(each.id), DB_TO_BYTES(each.holds.image),
                              DB_TO_BYTES(each.holds.bundle), DB_TO_NUMBER(each.size),
                              DB_TO_BYTES(each.blob), DB_TO_BYTES(each.key)),
                       DB_COLLECT(each, &all));
    fleet_release *releases = (fleet_release *)all.data;
    for (size_t i = 0; done && i < all.size / sizeof each; i++) {
        done = fill_release(into, &releases[i]);
    }
    return done;
}
