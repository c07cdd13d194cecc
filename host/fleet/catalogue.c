#include "host/fleet/catalogue.h"

#include <stdlib.h>

static const uint8_t absent[DIGEST_SIZE];

bool release_has_image(const fleet_release *release) {
    return !same_digest(release->holds.image, absent);
}

bool release_has_bundle(const fleet_release *release) {
    return !same_digest(release->holds.bundle, absent);
}

const uint8_t *release_digest(const fleet_release *release) {
    return release_has_image(release) ? release->holds.image : release->holds.bundle;
}

int release_preference(const void *a, const void *b) {
    const fleet_release *first = a;
    const fleet_release *second = b;
    const bool images = release_has_image(first);
    if (images != release_has_image(second)) {
        return images ? -1 : 1;
    }
    const uint64_t x = (uint64_t)(images ? first->holds.version : first->holds.rank);
    const uint64_t y = (uint64_t)(images ? second->holds.version : second->holds.rank);
    if (x != y) {
        return x > y ? -1 : 1;
    }
    return (first->id < second->id) - (first->id > second->id);
}

/* Each index has an entry for every release, in the order of a key and then of preference. */
typedef enum {
    BY_ID,
    BY_DIGEST,
    BY_CONTENT,
    BY_BUNDLE,
    INDEX_COUNT,
} index_kind;

typedef struct {
    uint8_t key[DIGEST_SIZE];
    const fleet_release *release;
} index_entry;

static int by_key(const void *a, const void *b) {
    const index_entry *first = a;
    const index_entry *second = b;
    const int order = memcmp(first->key, second->key, DIGEST_SIZE);
    return order != 0 ? order
                      : (first->release > second->release) - (first->release < second->release);
}

void catalogue_index(fleet *self) {
    const size_t count = self->release_count;
    buffer_free(&self->indexes);
    index_entry *entries =
        (index_entry *)buffer_extend(&self->indexes, 0, INDEX_COUNT * count * sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        const fleet_release *release = &self->releases[i];
        memcpy(entries[BY_ID * count + i].key, &release->id, sizeof release->id);
        memcpy(entries[BY_DIGEST * count + i].key,
               release_is_extract(release) ? absent : release_digest(release), DIGEST_SIZE);
        memcpy(entries[BY_CONTENT * count + i].key, release->content, DIGEST_SIZE);
        memcpy(entries[BY_BUNDLE * count + i].key, release->holds.bundle, DIGEST_SIZE);
        for (size_t kind = 0; kind < INDEX_COUNT; kind++) {
            entries[kind * count + i].release = release;
        }
    }
    for (size_t kind = 0; kind < INDEX_COUNT; kind++) {
        qsort(entries + kind * count, count, sizeof *entries, by_key);
    }
}

/* The release with this key that has so many others before it. Zeros are no release's key. */
static const fleet_release *look_up(const fleet *self, index_kind kind,
                                    const uint8_t key[DIGEST_SIZE], size_t skipped) {
    const size_t count = self->release_count;
    if (count == 0 || same_digest(key, absent)) {
        return NULL;
    }
    const index_entry *entries = (const index_entry *)self->indexes.data + kind * count;
    size_t first = 0;
    for (size_t end = count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (memcmp(entries[middle].key, key, DIGEST_SIZE) < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    first += skipped;
    return first < count && same_digest(entries[first].key, key) ? entries[first].release : NULL;
}

const fleet_release *release_by_id(const fleet *self, int64_t id) {
    uint8_t key[DIGEST_SIZE] = {0};
    memcpy(key, &id, sizeof id);
    return look_up(self, BY_ID, key, 0);
}

const fleet_release *release_by_digest(const fleet *self, const uint8_t digest[DIGEST_SIZE]) {
    const fleet_release *release = look_up(self, BY_DIGEST, digest, 0);
    if (release != NULL) {
        return release;
    }
    const release_alias *aliases = (const release_alias *)self->aliases.data;
    for (size_t i = 0; i < self->aliases.size / sizeof *aliases; i++) {
        if (same_digest(aliases[i].digest, digest)) {
            return release_by_id(self, aliases[i].release);
        }
    }
    return NULL;
}

const fleet_release *release_by_content(const fleet *self, const uint8_t content[DIGEST_SIZE],
                                        const image_keys *keys) {
    for (size_t i = 0;; i++) {
        const fleet_release *release = look_up(self, BY_CONTENT, content, i);
        if (release == NULL || image_keys_compare(&release->keys.image, keys) != KEYS_DIFFERENT) {
            return release;
        }
    }
}

const fleet_release *release_with_bundle(const fleet *self, const uint8_t bundle[DIGEST_SIZE]) {
    return look_up(self, BY_BUNDLE, bundle, 0);
}

const fleet_release *release_running(const fleet *self, const fleet_device *device,
                                     const software *runs) {
    const fleet_release *release = release_by_digest(self, runs->image);
    const factory_details *first = &device->first;
    return release == NULL && same_digest(runs->image, first->image)
               ? release_by_content(self, first->content, &first->keys.image)
               : release;
}

bool software_is_vulnerable(const fleet *self, const fleet_device *device, const software *runs) {
    const fleet_release *image = release_running(self, device, runs);
    const fleet_release *bundle = release_by_digest(self, runs->bundle);
    return (image != NULL && image->rules.vulnerable) ||
           (bundle != NULL && bundle->rules.vulnerable);
}

unsigned device_failed_checks(const fleet *self, const fleet_device *device) {
    const device_report *report = &device->report;
    const bool vulnerable =
        report->seen != 0 && software_is_vulnerable(self, device, &report->runs);
    return ((unsigned)report->failed & ((1U << CHECK_COUNT) - 1) & ~(1U << CHECK_VULNERABLE)) |
           (unsigned)vulnerable << CHECK_VULNERABLE;
}

bool report_is_beyond(const device_report *report, const fleet_release *release) {
    return release_has_image(release)
               ? (uint64_t)report->runs.version > (uint64_t)release->holds.version &&
                     (report->failed & 1 << CHECK_MEASUREMENT) == 0
               : report->runs.rank > release->holds.rank;
}

key_names device_keys(const fleet *self, const fleet_device *device, const software *runs) {
    const fleet_release *source = release_with_bundle(self, runs->bundle);
    if (source != NULL && image_keys_are_known(&source->keys.image)) {
        return source->keys;
    }
    if (same_digest(runs->bundle, device->factory.bundle) &&
        image_keys_are_known(&device->first.keys.image)) {
        return device->first.keys;
    }
    /* With no copy of the bundle: it holds the keys of any image that it has admitted. */
    source = release_by_digest(self, runs->image);
    key_names found = {0};
    if (source != NULL) {
        found.image = source->keys.image;
    } else if (runs->rank == device->report.peak.rank) {
        found.image = device->report.peak.keys;
    }
    return found;
}
