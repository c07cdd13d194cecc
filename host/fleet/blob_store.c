#include "host/fleet/blob_store.h"

#include <inttypes.h>
#include <string.h>

#include "host/fleet/blob.h"
#include "host/image/keys/key.h"

bool blob_write(fleet *self, int64_t release, span blob) {
    bool done =
        DB_RUN(self->db, "DELETE FROM chunks WHERE release_id = $1", DB_IN(DB_NUMBER(release)));
    for (size_t at = 0; done && at < blob.size; at += PQB_CHUNK_SIZE) {
        uint8_t chunk[PQB_CHUNK_SIZE] = {0};
        memcpy(chunk, blob.data + at,
               blob.size - at < sizeof chunk ? blob.size - at : sizeof chunk);
        done = DB_RUN(
            self->db, "INSERT INTO chunks VALUES ($1, $2, $3)",
            DB_IN(DB_NUMBER(release), DB_NUMBER((int64_t)(at / PQB_CHUNK_SIZE)), DB_BYTES(chunk)));
    }
    return done;
}

bool blob_store(fleet *self, fleet_release *release, span file) {
    AUTO_BUFFER blob = {0};
    release->size = (int64_t)file.size;
    return blob_make(file, release->key, &blob) &&
           hash_bytes("SHA256", blob.data, blob.size, release->blob) &&
           blob_write(self, release->id, span_of(&blob));
}

bool blob_is_sound(const fleet_release *release, span blob) {
    AUTO_BUFFER file = {0};
    uint8_t digest[DIGEST_SIZE];
    return release->size == (uint32_t)release->size &&
           blob_decrypt(blob, (uint32_t)release->size, release->key, &file) &&
           hash_bytes("SHA256", blob.data, blob.size, digest) &&
           memcmp(digest, release->blob, sizeof digest) == 0;
}

static bool take_chunk(void *context, const db_value *row) {
    if (row->size != 0) {
        buffer_append(context, row->bytes, row->size);
    }
    return true;
}

bool blob_load(fleet *self, const fleet_release *release, buffer *blob, bool *sound) {
    *sound = false;
    if (!DB_RUN(self->db, "SELECT bytes FROM chunks WHERE release_id = $1 ORDER BY number",
                DB_IN(DB_NUMBER(release->id)), .out_count = 1, .take = take_chunk,
                .context = blob)) {
        if (db_last_cause(self->db) != DB_CORRUPT) {
            return false;
        }
        error_clear();
        return true;
    }
    /* The last chunk was padded. */
    const size_t size = blob_size((uint32_t)release->size);
    blob->size = size < blob->size ? size : blob->size;
    *sound = blob_is_sound(release, span_of(blob));
    return true;
}

bool release_mend(fleet *self, fleet_release *release, span file, bool *mended) {
    AUTO_BUFFER blob = {0};
    bool sound = false;
    if (!blob_load(self, release, &blob, &sound)) {
        return false;
    }
    if (sound && !release->damaged) {
        return true;
    }
    *mended = true;
    release->damaged = 0;
    return blob_store(self, release, file) &&
           DB_RUN(self->db,
                  "UPDATE releases SET size = $2, digest = $3, content_key = $4, damaged = 0 WHERE "
                  "id = $1",
                  DB_IN(DB_NUMBER(release->id), DB_NUMBER(release->size), DB_BYTES(release->blob),
                        DB_BYTES(release->key)));
}

bool release_mark_damaged(fleet *self, const fleet_release *release) {
    return db_begin(self->db, DB_EXCLUSIVE) &&
           db_end(self->db,
                  DB_RUN(self->db, "UPDATE releases SET damaged = 1 WHERE id = $1 AND digest = $2",
                         DB_IN(DB_NUMBER(release->id), DB_BYTES(release->blob))) &&
                      fleet_raise_revision(self));
}

char *release_damage_text(const fleet_release *release) {
    return release->state == RELEASE_OFFERED && release->damaged
               ? text_format("release %" PRId64 " is damaged in the database, and is not offered; "
                             "release its file again to mend it",
                             imaxabs(release->id))
               : NULL;
}

bool releases_check(fleet *self) {
    for (size_t i = 0; i < self->release_count; i++) {
        fleet_release *next = &self->releases[i];
        AUTO_BUFFER blob = {0};
        bool sound = true;
        if (release_is_served(next) && !blob_load(self, next, &blob, &sound)) {
            return false;
        }
        next->damaged |= !sound;
    }
    return true;
}
