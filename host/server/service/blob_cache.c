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
}

static cached_blob *find(const blob_cache *self, const uint8_t digest[DIGEST_SIZE]) {
    for (size_t i = 0; i < self->count; i++) {
        if (memcmp(self->blobs[i].release.blob, digest, DIGEST_SIZE) == 0) {
            return &self->blobs[i];
        }
    }
    return NULL;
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

void blob_cache_list(blob_cache *self, const fleet *from) {
    buffer list = {0};
    pthread_mutex_lock(&self->mutex);
    for (size_t i = 0; i < from->release_count; i++) {
        const fleet_release *release = &from->releases[i];
        if (!release_is_served(release)) {
            continue;
        }
        cached_blob *former = find(self, release->blob);
        cached_blob next = former != NULL ? *former : (cached_blob){0};
        next.is_checked = next.is_checked && next.release.size == release->size &&
                          memcmp(next.release.key, release->key, sizeof release->key) == 0;
        next.release = *release;
        buffer_append(&list, &next, sizeof next);
        if (former != NULL) {
            former->bytes = (buffer){0};
        }
    }
    blob_cache_free(self);
    self->blobs = (cached_blob *)list.data;
    self->count = list.size / sizeof *self->blobs;
    pthread_mutex_unlock(&self->mutex);
}

static bool is_in_demand(const cached_blob *blob) {
    return blob->asked != 0 && process_clock() - blob->asked < CACHE_IDLE_SECONDS;
}

bool blob_cache_lacks(blob_cache *self, const cached_blob *blob) {
    pthread_mutex_lock(&self->mutex);
    const bool lacks = !blob->is_checked || (blob->bytes.size == 0 && is_in_demand(blob));
    pthread_mutex_unlock(&self->mutex);
    return lacks;
}

void blob_cache_fill(blob_cache *self, cached_blob *blob, buffer *bytes) {
    pthread_mutex_lock(&self->mutex);
    blob->is_checked = true;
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
