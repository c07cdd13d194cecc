#include "host/fleet/catalogue.h"

#include "lib/crypto/bytes.h"

bool release_has_image(const fleet_release *release) {
    return !pqb_all(release->holds.image, 0, DIGEST_SIZE);
}

bool release_has_bundle(const fleet_release *release) {
    return !pqb_all(release->holds.bundle, 0, DIGEST_SIZE);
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

const fleet_release *release_by_id(const fleet *self, int64_t id) {
    for (size_t i = 0; i < self->release_count; i++) {
        if (self->releases[i].id == id) {
            return &self->releases[i];
        }
    }
    return NULL;
}

const fleet_release *release_by_digest(const fleet *self, const uint8_t digest[DIGEST_SIZE]) {
    for (size_t i = 0; i < self->release_count; i++) {
        const fleet_release *release = &self->releases[i];
        if (same_digest(release_digest(release), digest) && !release_is_extract(release)) {
            return release;
        }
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
    for (size_t i = 0; i < self->release_count; i++) {
        const fleet_release *release = &self->releases[i];
        if (same_digest(release->content, content) && !pqb_all(content, 0, DIGEST_SIZE) &&
            image_keys_compare(&release->keys.image, keys) != KEYS_DIFFERENT) {
            return release;
        }
    }
    return NULL;
}

const fleet_release *release_with_bundle(const fleet *self, const uint8_t bundle[DIGEST_SIZE]) {
    for (size_t i = 0; i < self->release_count; i++) {
        const fleet_release *release = &self->releases[i];
        if (same_digest(release->holds.bundle, bundle) && release_has_bundle(release)) {
            return release;
        }
    }
    return NULL;
}

const fleet_release *release_running(const fleet *self, const fleet_device *device,
                                     const software *runs) {
    const fleet_release *release = release_by_digest(self, runs->image);
    const factory_details *first = &device->first;
    return release == NULL && same_digest(runs->image, first->image)
               ? release_by_content(self, first->content, &first->keys.image)
               : release;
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
