#include "host/fleet/patch_store.h"

#include "host/fleet/columns.h"

void patch_name(const fleet_release *release, const stored_patch *patch,
                uint8_t name[PQB_PATCH_NAME_SIZE]) {
    pqb_patch_name(name, release->key, patch->base != PATCH_INDEX ? patch->entry.id : NULL);
}

static bool list_between(fleet *self, int64_t release, int64_t least, int64_t most,
                         buffer *patches) {
    stored_patch row = {.release = release};
    return DB_RUN(self->db,
                  "SELECT base, id, size, base_mark FROM patches WHERE release_id = $1 AND "
                  "size BETWEEN $2 AND $3 AND length(id) = 8 ORDER BY size, base",
                  DB_IN(DB_NUMBER(release), DB_NUMBER(least), DB_NUMBER(most)),
                  DB_OUT(DB_TO_NUMBER(row.base), DB_TO_BYTES(row.entry.id),
                         DB_TO_NUMBER(row.entry.size), DB_TO_NUMBER(row.entry.base_mark)),
                  DB_COLLECT(row, patches));
}

/* A patch's tags are as large a share of it as the blob's are of that. */
bool patches_on_offer(fleet *self, const fleet_release *release, buffer *patches) {
    return list_between(self, release->id, 1, release->size - 1, patches);
}

bool patches_list(fleet *self, int64_t release, buffer *patches) {
    return list_between(self, release, 0, UINT32_MAX, patches);
}

bool patch_load(fleet *self, const fleet_release *release, const stored_patch *patch,
                buffer *served, bool *damaged) {
    int64_t rows = 0;
    const bool read = DB_RUN(
        self->db, "SELECT bytes FROM patches WHERE release_id = $1 AND base = $2 AND id = $3",
        DB_IN(DB_NUMBER(patch->release), DB_NUMBER(patch->base), DB_BYTES(patch->entry.id)),
        DB_OUT(DB_TO_BUFFER(*served)), .rows = &rows);
    if (!read && db_last_cause(self->db) != DB_CORRUPT) {
        return false;
    }
    const bool is_sound =
        read && (patch->base == PATCH_INDEX ? patch_index_decrypts(release->key, span_of(served))
                                            : patch_decrypts(release->key, (uint32_t)release->size,
                                                             &patch->entry, span_of(served)));
    *damaged = !is_sound && (!read || rows != 0);
    if (!is_sound) {
        error_clear();
        buffer_free(served);
    }
    return true;
}

bool patch_delete(fleet *self, const stored_patch *patch) {
    return DB_RUN(self->db, "DELETE FROM patches WHERE release_id = $1 AND base = $2",
                  DB_IN(DB_NUMBER(patch->release), DB_NUMBER(patch->base)));
}

bool patch_save(fleet *self, const stored_patch *patch, span served) {
    return patch_delete(self, patch) &&
           DB_RUN(self->db, "INSERT INTO patches VALUES ($1, $2, $3, $4, $5, $6)",
                  DB_IN(DB_NUMBER(patch->release), DB_NUMBER(patch->base),
                        DB_BYTES(patch->entry.id), DB_NUMBER(patch->entry.size),
                        DB_NUMBER(patch->entry.base_mark),
                        {.bytes = served.data, .size = served.size}));
}
