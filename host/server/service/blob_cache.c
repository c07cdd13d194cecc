#include "host/server/service/blob_cache.h"

#include <stdlib.h>
#include <string.h>

#include "host/base/process.h"

static void empty(blob_cache *self, cached_blob *blob) {
    self->held_bytes -= blob->bytes.size;
    buffer_free(&blob->bytes);
}

void blob_cache_free(blob_cache *self) {
    for (size_t i = 0; i < self->count; i++) {
        empty(self, &self->blobs[i]);
    }
    if (self->blobs != NULL) {
        explicit_bzero(self->blobs, self->count * sizeof *self->blobs);
    }
    free(self->blobs);
    self->blobs = NULL;
    self->count = 0;
    self->release_count = 0;
}

static cached_blob *find(const blob_cache *self, const uint8_t digest[DIGEST_SIZE]) {
    for (size_t i = 0; i < self->count; i++) {
        if (!self->blobs[i].is_lost && same_digest(self->blobs[i].name, digest)) {
            return &self->blobs[i];
        }
    }
    return NULL;
}

bool blob_cache_complete(blob_cache *self, uint8_t digest[DIGEST_SIZE]) {
    bool found = false;
    pthread_mutex_lock(&self->mutex);
    for (size_t i = 0; i < self->count && !found; i++) {
        found = memcmp(self->blobs[i].name, digest, PQB_BLOB_PREFIX_SIZE) == 0;
        if (found) {
            memcpy(digest, self->blobs[i].name, DIGEST_SIZE);
        }
    }
    pthread_mutex_unlock(&self->mutex);
    return found;
}

blob_reading blob_cache_read(blob_cache *self, const uint8_t digest[DIGEST_SIZE], uint32_t offset,
                             uint8_t bytes[PQB_CHUNK_SIZE], uint32_t *total) {
    pthread_mutex_lock(&self->mutex);
    cached_blob *blob = find(self, digest);
    *total = blob != NULL ? (uint32_t)blob->bytes.size : 0;
    if (blob != NULL) {
        blob->asked = process_clock();
        if (offset < *total) {
            memcpy(bytes, blob->bytes.data + offset,
                   *total - offset < PQB_CHUNK_SIZE ? *total - offset : PQB_CHUNK_SIZE);
        }
    }
    pthread_mutex_unlock(&self->mutex);
    return blob == NULL ? BLOB_UNKNOWN : *total == 0 ? BLOB_NOT_LOADED : BLOB_READ;
}

static bool list_patches(fleet *from, const fleet_release *release, buffer *list) {
    AUTO_BUFFER patches = {0};
    const bool done = patches_list(from, release->id, &patches);
    for (size_t at = 0; done && at < patches.size; at += sizeof(stored_patch)) {
        cached_blob *next = (cached_blob *)buffer_extend(list, 0, sizeof *next);
        next->release = *release;
        memcpy(&next->patch, patches.data + at, sizeof next->patch);
        patch_name(release, &next->patch, next->name);
    }
    return done;
}

/* An index keeps its name when it changes, so it is checked and loaded again. */
static void inherit(cached_blob *next, cached_blob *former) {
    next->asked = former->asked;
    if (next->patch.base == PATCH_INDEX) {
        return;
    }
    next->is_checked =
        former->is_checked && former->release.size == next->release.size &&
        memcmp(former->release.key, next->release.key, sizeof next->release.key) == 0;
    next->bytes = former->bytes;
    former->bytes = (buffer){0};
}

static void replace(blob_cache *self, buffer *list, size_t release_count) {
    cached_blob *blobs = (cached_blob *)list->data;
    const size_t count = list->size / sizeof *blobs;
    pthread_mutex_lock(&self->mutex);
    for (size_t i = 0; i < count; i++) {
        cached_blob *former = find(self, blobs[i].name);
        if (former != NULL) {
            inherit(&blobs[i], former);
        }
    }
    blob_cache_free(self);
    self->blobs = blobs;
    self->count = count;
    self->release_count = release_count;
    *list = (buffer){0};
    pthread_mutex_unlock(&self->mutex);
}

bool blob_cache_list(blob_cache *self, fleet *from) {
    AUTO_BUFFER list = {0};
    for (size_t i = 0; i < from->release_count; i++) {
        if (release_is_served(&from->releases[i])) {
            cached_blob *next = (cached_blob *)buffer_extend(&list, 0, sizeof *next);
            next->release = from->releases[i];
            memcpy(next->name, next->release.blob, sizeof next->name);
        }
    }
    const size_t release_count = list.size / sizeof(cached_blob);
    for (size_t i = 0; i < from->release_count; i++) {
        if (release_is_served(&from->releases[i]) &&
            !list_patches(from, &from->releases[i], &list)) {
            return false;
        }
    }
    replace(self, &list, release_count);
    return true;
}

static bool is_in_demand(const cached_blob *blob) {
    return blob->asked != 0 && process_clock() - blob->asked < CACHE_IDLE_SECONDS;
}

bool blob_cache_lacks(blob_cache *self, const cached_blob *blob) {
    pthread_mutex_lock(&self->mutex);
    const bool lacks =
        !blob->is_lost && (!blob->is_checked || (blob->bytes.size == 0 && is_in_demand(blob)));
    pthread_mutex_unlock(&self->mutex);
    return lacks;
}

void blob_cache_fill(blob_cache *self, cached_blob *blob, buffer *bytes) {
    pthread_mutex_lock(&self->mutex);
    blob->is_checked = true;
    blob->is_lost = bytes->size == 0;
    if (blob->bytes.size == 0 &&
        (is_in_demand(blob) || self->held_bytes + bytes->size <= CACHE_SPARE_BYTES)) {
        blob->bytes = *bytes;
        self->held_bytes += bytes->size;
        *bytes = (buffer){0};
    }
    pthread_mutex_unlock(&self->mutex);
}

void blob_cache_trim(blob_cache *self) {
    pthread_mutex_lock(&self->mutex);
    for (size_t i = 0; i < self->count && self->held_bytes > CACHE_SPARE_BYTES; i++) {
        if (!is_in_demand(&self->blobs[i])) {
            empty(self, &self->blobs[i]);
        }
    }
    pthread_mutex_unlock(&self->mutex);
}
