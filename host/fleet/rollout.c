#include "host/fleet/rollout.h"

#include <string.h>

#include "host/layout/layout.h"

#include "core/layout.h"
#include "crypto/bytes.h"
#include "host/attest/evidence.h"
#include "host/signing/product_class.h"

static bool same_digest(const uint8_t a[DIGEST_SIZE], const uint8_t b[DIGEST_SIZE]) {
    return memcmp(a, b, DIGEST_SIZE) == 0;
}

/* No class allows any. */
static bool class_allows(const uint8_t required[PQB_CLASS_SIZE],
                         const uint8_t found[PQB_CLASS_SIZE]) {
    return !class_is_set(required) || memcmp(required, found, PQB_CLASS_SIZE) == 0;
}

bool release_has_image(const fleet_release *release) {
    return !pqb_all(release->holds.image, 0, DIGEST_SIZE);
}

bool release_has_bundle(const fleet_release *release) {
    return !pqb_all(release->holds.bundle, 0, DIGEST_SIZE);
}

const uint8_t *release_digest(const fleet_release *release) {
    return release_has_image(release) ? release->holds.image : release->holds.bundle;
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
        if (same_digest(release_digest(&self->releases[i]), digest)) {
            return &self->releases[i];
        }
    }
    return NULL;
}

const fleet_release *release_by_label(const fleet *self, const uint8_t label[PQB_LABEL_SIZE]) {
    for (size_t i = 0; i < self->release_count; i++) {
        const fleet_release *release = &self->releases[i];
        if (memcmp(release->label, label, PQB_LABEL_SIZE) == 0 ||
            memcmp(release_digest(release), label, PQB_LABEL_SIZE) == 0) {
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

const rejection *rejection_find(rejections rejected, int64_t release) {
    for (size_t i = 0; i < rejected.count; i++) {
        if (rejected.items[i].release == release) {
            return &rejected.items[i];
        }
    }
    return NULL;
}

const board *device_board_of(const fleet_device *device) {
    char name[sizeof device->board + 1] = {0};
    memcpy(name, device->board, sizeof device->board);
    const board *target = board_find(name);
    return target != NULL && device->layout->sector_size != 0
               ? board_with_layout(target, device->layout)
               : target;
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

/* An id is a hash, so this spreads devices evenly over 0 to 99, and differently for each release.
 */
static uint32_t lot(const fleet_release *release, const fleet_device *device) {
    return (pqb_load_le32(device->id) ^ pqb_load_le32(release_digest(release))) % 100;
}

bool rollout_includes(const fleet_release *release, const fleet_device *device) {
    return release->state == RELEASE_OFFERED && !device->revoked &&
           class_allows(release->product_class, device->product_class) &&
           lot(release, device) < release->percent;
}

static bool brings_bundle(const fleet_release *release, const software *runs) {
    return release_has_bundle(release) && !same_digest(release->holds.bundle, runs->bundle);
}

/* The rules of core/admit.c and core/keyring.c that need no key. */
pqb_err rollout_obstacle(const fleet *self, const fleet_release *release,
                         const fleet_device *device) {
    const software *runs = &device->report.runs;
    const fleet_release *current = release_with_bundle(self, runs->bundle);
    const uint8_t *required = current != NULL ? current->bundle_class : device->factory_class;
    int64_t floor = device->report.floor;
    if (brings_bundle(release, runs)) {
        if (release->holds.rank <= runs->rank) {
            return PQB_ERR_BUNDLE_RETIRED;
        }
        if (!class_allows(required, release->bundle_class)) {
            return PQB_ERR_BUNDLE_CLASS;
        }
        required = release->bundle_class;
        floor = release->bundle_counter;
    }
    if (!release_has_image(release)) {
        return runs->counter < floor ? PQB_ERR_IMAGE_COUNTER : PQB_OK;
    }
    if (!class_allows(required, release->signed_class)) {
        return PQB_ERR_IMAGE_CLASS;
    }
    if (release->holds.counter < floor) {
        return PQB_ERR_IMAGE_COUNTER;
    }
    const board *target = device_board_of(device);
    return target != NULL && release->size > pqb_layout_capacity(&target->layout)
               ? PQB_ERR_IMAGE_SIZE
               : PQB_OK;
}

/* An unknown image is ahead of nothing, whatever its version, so that a release repairs it. */
static bool is_ahead(const fleet *self, const fleet_release *release, const device_report *report) {
    const software *runs = &report->runs;
    if (!release_has_image(release)) {
        return runs->rank > release->holds.rank;
    }
    if ((report->failed & 1 << CHECK_MEASUREMENT) != 0 ||
        (brings_bundle(release, runs) && release->holds.rank > runs->rank)) {
        return false;
    }
    if (runs->version != release->holds.version) {
        return (uint64_t)runs->version > (uint64_t)release->holds.version;
    }
    const fleet_release *current = release_by_digest(self, runs->image);
    return current != NULL && current->state == RELEASE_OFFERED && current->id > release->id;
}

static rollout_stage stage_of_running(const device_report *report) {
    if (report->seen == 0) {
        return STAGE_WAITING;
    }
    if (report->trial) {
        return STAGE_TRIAL;
    }
    return report->failed == 0 ? STAGE_UPDATED : STAGE_UNTRUSTED;
}

standing rollout_standing(const fleet *self, const fleet_release *release,
                          const fleet_device *device, rejections rejected) {
    const device_report *report = &device->report;
    const uint8_t *running = release_has_image(release) ? report->runs.image : report->runs.bundle;
    if (!device->revoked && same_digest(running, release_digest(release))) {
        return (standing){stage_of_running(report), PQB_NO_FAILURE};
    }
    const rejection *refusal = rejection_find(rejected, release->id);
    if (refusal != NULL) {
        return (standing){refusal->reverted ? STAGE_REVERTED : STAGE_DROPPED,
                          (pqb_err)refusal->reason};
    }
    if (!rollout_includes(release, device)) {
        return (standing){STAGE_OUTSIDE, PQB_NO_FAILURE};
    }
    if (is_ahead(self, release, report)) {
        return (standing){STAGE_AHEAD, PQB_NO_FAILURE};
    }
    const pqb_err obstacle = rollout_obstacle(self, release, device);
    if (obstacle != PQB_OK) {
        return (standing){STAGE_BLOCKED, obstacle};
    }
    return (standing){report->offered == release->id ? STAGE_OFFERED : STAGE_WAITING,
                      PQB_NO_FAILURE};
}

const fleet_release *rollout_choose(const fleet *self, const fleet_device *device,
                                    rejections rejected) {
    /* During a trial the slot that would take a download holds the backup. */
    for (size_t i = 0; i < self->release_count && !device->report.trial; i++) {
        const fleet_release *release = &self->releases[i];
        const rollout_stage stage = rollout_standing(self, release, device, rejected).stage;
        if (stage == STAGE_WAITING || stage == STAGE_OFFERED) {
            return release;
        }
    }
    return NULL;
}
