#include "host/fleet/admission.h"

#include "host/fleet/attest/evidence.h"
#include "host/fleet/boards.h"
#include "host/image/product_class.h"
#include "lib/format/layout.h"
#include "lib/verify/rules.h"
#include "pqboot/try.h"

device_state device_state_of(const fleet *self, const fleet_device *device) {
    const device_report *report = &device->report;
    const fleet_release *source = release_with_bundle(self, report->runs.bundle);
    device_state now = {.runs = report->runs,
                        .floor = report->floor,
                        .capacity = device_capacity(self, device),
                        .keys = device_keys(self, device, &report->runs),
                        .bundle_class =
                            source != NULL ? source->bundle_class : device->factory_class,
                        .release = release_running(self, device, &report->runs)};
    now.image_is_known = now.release != NULL || (report->failed & 1 << CHECK_MEASUREMENT) == 0;
    if (now.release != NULL) {
        now.image_class = now.release->signed_class;
    } else if (class_is_set(now.bundle_class)) {
        now.image_class = now.bundle_class;
    }
    return now;
}

bool device_state_changes_bundle(const device_state *from, const fleet_release *release) {
    return release_has_bundle(release) && !same_digest(release->holds.bundle, from->runs.bundle);
}

device_state device_state_after(const device_state *before, const fleet_release *release) {
    device_state after = *before;
    if (release_has_bundle(release)) {
        memcpy(after.runs.bundle, release->holds.bundle, DIGEST_SIZE);
        after.runs.rank = release->holds.rank;
        after.keys = release->keys;
        after.bundle_class = release->bundle_class;
    }
    if (release_has_image(release)) {
        memcpy(after.runs.image, release->holds.image, DIGEST_SIZE);
        after.runs.version = release->holds.version;
        after.runs.counter = release->holds.counter;
        after.image_class = release->signed_class;
        after.release = release;
        after.image_is_known = true;
    }
    after.floor = after.runs.counter;
    return after;
}

/* A device has one root key of each kind, and the bundle in use shows one of them. */
static pqb_err check_bundle(const fleet_device *device, const device_state *from,
                            const fleet_release *release) {
    const bool same_kind =
        (from->runs.rank > PQB_MAX_EPOCH) == (release->holds.rank > PQB_MAX_EPOCH);
    if (same_kind &&
        key_name_compare(from->keys.root, release->keys.root, PQB_ROOT_ID_SIZE) == KEYS_DIFFERENT) {
        return PQB_ERR_BUNDLE_ROOT;
    }
    return pqb_rule_successor((uint64_t)from->runs.rank + 1, device->factory_class,
                              (uint32_t)release->holds.rank, release->bundle_class);
}

/* The release's image or, for a bundle alone, the running one. Keys that are not known are taken to
 * be the same, which lets no counter fall. */
static pqb_err check_image(const device_state *from, const fleet_release *release, key_match keys) {
    const bool has_image = release_has_image(release);
    const uint8_t *required = from->bundle_class;
    pqb_bundle_change change = PQB_BUNDLE_SAME;
    if (device_state_changes_bundle(from, release)) {
        required = release->bundle_class;
        change = keys == KEYS_DIFFERENT ? PQB_BUNDLE_NEW_KEYS : PQB_BUNDLE_NEWER;
    }
    if (keys == KEYS_DIFFERENT && !(has_image && change == PQB_BUNDLE_NEW_KEYS)) {
        return PQB_ERR_IMAGE_KEY;
    }
    const uint32_t floor = pqb_rule_counter_floor(PQB_RULES_CURRENT, change, (uint32_t)from->floor,
                                                  (uint32_t)release->bundle_counter);
    return has_image ? pqb_rule_image(required, floor, release->signed_class,
                                      (uint32_t)release->holds.counter)
                     : pqb_rule_image(required, floor,
                                      from->image_class != NULL ? from->image_class : required,
                                      (uint32_t)from->runs.counter);
}

static pqb_err check_all(const fleet_device *device, const device_state *from,
                         const fleet_release *release, key_match keys) {
    if (device_state_changes_bundle(from, release)) {
        PQB_TRY(check_bundle(device, from, release));
    }
    PQB_TRY(check_image(from, release, keys));
    return release->size > from->capacity ? PQB_ERR_IMAGE_SIZE : PQB_OK;
}

admission admission_predict(const fleet_device *device, const device_state *from,
                            const fleet_release *release) {
    const key_match keys = image_keys_compare(&from->keys.image, &release->keys.image);
    const bool has_image = release_has_image(release);
    const bool brings_own_keys = has_image && release_has_bundle(release);
    const bool class_is_guess =
        !has_image && from->image_class == NULL && class_is_set(release->bundle_class);
    return (admission){check_all(device, from, release, keys),
                       (keys == KEYS_UNKNOWN && !brings_own_keys) || class_is_guess};
}
