#include "host/fleet/checkin.h"

#include <string.h>

#include "crypto/bytes.h"
#include "host/fleet/rollout.h"

enum {
    MAX_FUTILE_OFFERS = 8
};

void fleet_look_up(const fleet *self, const fleet_device *device, const pqb_claims *claims,
                   known_image *image, expectation *expected) {
    const fleet_release *release = release_by_digest(self, claims->image);
    const software *source = release != NULL ? &release->holds : &device->factory;
    *image = (known_image){.version = version_unpack(source->version),
                           .counter = (uint32_t)source->counter};
    memcpy(image->digest, source->image, DIGEST_SIZE);
    expected->image = memcmp(image->digest, claims->image, DIGEST_SIZE) == 0 ? image : NULL;
    /* With no record of the first bundle, the bootloader's check of the root's signature stands. */
    expected->bundle_known = pqb_all(device->factory.bundle, 0, DIGEST_SIZE) ||
                             memcmp(claims->bundle, device->factory.bundle, DIGEST_SIZE) == 0 ||
                             release_with_bundle(self, claims->bundle) != NULL;
}

static bool appraise(const fleet *self, const fleet_device *device,
                     const uint8_t key[IDENTITY_KEY_SIZE], const evidence *token,
                     unsigned *failed) {
    device_identity identity = {.board = device_board_of(device),
                                .handoff = (pqb_handoff)device->handoff};
    if (identity.board == NULL) {
        return false;
    }
    memcpy(identity.id, device->id, sizeof identity.id);
    memcpy(identity.public_key, key, sizeof identity.public_key);
    known_image image;
    expectation expected = {.identity = &identity,
                            .nonce = {token->claims.nonce.bytes, PQB_CHECKIN_NONCE_SIZE}};
    fleet_look_up(self, device, &token->claims, &image, &expected);
    *failed = evidence_appraise(token, &expected);
    return true;
}

static void take_claims(device_report *report, const pqb_claims *claims) {
    memcpy(report->runs.image, claims->image, DIGEST_SIZE);
    memcpy(report->runs.bundle, claims->bundle, DIGEST_SIZE);
    report->runs.version = version_pack(claims->version);
    report->runs.counter = claims->image_counter;
    report->runs.rank = bundle_rank(claims->epoch, claims->spare_root != 0);
    report->floor = claims->counter;
    report->trial = claims->trial;
    report->last_failure = claims->last_failure;
    report->mode = claims->mode;
    report->battery = claims->battery;
    report->threat = claims->threat;
}

/* The failures of images and bundles, but for those that only a re-check finds. */
static bool is_from_admission(uint32_t failure) {
    return (failure >> 8 == PQB_ERR_IMAGE_ABSENT >> 8 ||
            failure >> 8 == PQB_ERR_BUNDLE_FORMAT >> 8) &&
           failure != PQB_ERR_IMAGE_CHANGED && failure != PQB_ERR_BUNDLE_CHANGED;
}

/* Evidence does not name a dropped release, but only the last failure. A new one since the offer
 * is taken for a drop. So, in the end, is an old one while offer after offer has no effect. */
static const fleet_release *find_dropped(const fleet *self, const device_report *before,
                                         const pqb_claims *claims) {
    const bool unmoved = memcmp(claims->image, before->runs.image, DIGEST_SIZE) == 0 &&
                         memcmp(claims->bundle, before->runs.bundle, DIGEST_SIZE) == 0;
    const bool blamed =
        claims->last_failure != before->last_failure || before->offers >= MAX_FUTILE_OFFERS;
    return unmoved && blamed && is_from_admission(claims->last_failure)
               ? release_by_id(self, before->offered)
               : NULL;
}

/* `release` may be NULL. The first reason stands, since later failures overwrite the device's. */
static bool reject(fleet *self, const fleet_release *release, bool reverted,
                   const pqb_claims *claims, buffer *rejected) {
    if (release == NULL || rejection_find(rejections_in(rejected), release->id) != NULL) {
        return true;
    }
    rejection item = {.release = release->id, .reverted = reverted, .reason = claims->last_failure};
    memcpy(item.device, claims->id, sizeof item.device);
    buffer_append(rejected, &item, sizeof item);
    return rejection_insert(self, &item);
}

/* A level that the server did not cause is the device's own alarm. Only an order given after the
 * alarm was seen lowers it, so a standing `low` erases nothing. */
static uint8_t decide_threat(const fleet *self, const threat_order *order, uint32_t stored,
                             device_report *report) {
    if (stored > report->stored_threat) {
        report->alarm = self->revision;
    }
    const bool may_lower = report->failed == 0 && order->revision > report->alarm;
    if (may_lower || stored == PQB_THREAT_LOW) {
        report->alarm = 0;
    }
    const bool applies = order->revision != 0 && (may_lower || order->level > stored);
    report->stored_threat = applies ? order->level : stored;
    return report->stored_threat != stored ? (uint8_t)report->stored_threat : PQB_THREAT_UNCHANGED;
}

static void make_offer(const fleet_release *release, device_report *report, pqb_offer *offer) {
    if (release == NULL) {
        report->offered = 0;
        report->offers = 0;
        return;
    }
    report->offers = report->offered == release->id ? report->offers + 1 : 1;
    report->offered = release->id;
    offer->size = (uint32_t)release->size;
    offer->version = version_unpack(release->holds.version);
    memcpy(offer->blob, release->blob, sizeof offer->blob);
    memcpy(offer->key, release->key, sizeof offer->key);
}

static bool record(fleet *self, fleet_device *device, const pqb_claims *claims,
                   const threat_order *order, pqb_response *response) {
    device_report *report = &device->report;
    AUTO_BUFFER rejected = {0};
    if (!rejections_of(self, device->id, &rejected) ||
        !reject(self, release_by_digest(self, claims->reverted), true, claims, &rejected) ||
        !reject(self, find_dropped(self, report, claims), false, claims, &rejected)) {
        return false;
    }
    take_claims(report, claims);
    *response = (pqb_response){.format_version = PQB_CHECKIN_VERSION, .accepted = 1};
    response->threat = decide_threat(self, order, claims->stored_threat, report);
    make_offer(rollout_choose(self, device, rejections_in(&rejected)), report, &response->offer);
    return report_save(self, device);
}

/* The nonce is spent with the report, and both are committed before any response leaves. */
static checkin_outcome commit(fleet *self, fleet_device *device, const pqb_claims *claims,
                              const threat_order *order, int64_t nonce_made,
                              pqb_response *response) {
    bool fresh = false;
    if (!db_begin(self->db, DB_SHARED) ||
        !db_end(self->db, nonce_spend(self, claims->nonce.bytes, nonce_made, &fresh) &&
                              (!fresh || record(self, device, claims, order, response)))) {
        return OUTCOME_FAILED;
    }
    return fresh ? OUTCOME_ACCEPTED : OUTCOME_REPLAYED;
}

checkin_outcome fleet_check_in(fleet *self, const evidence *token, int64_t nonce_made, int64_t now,
                               pqb_response *response) {
    const pqb_claims *claims = &token->claims;
    fleet_device device;
    uint8_t key[IDENTITY_KEY_SIZE];
    bool found = false;
    if (!device_find(self, claims->id, &device, key, &found)) {
        return OUTCOME_FAILED;
    }
    if (!found || device.revoked) {
        return found ? OUTCOME_REVOKED : OUTCOME_UNENROLLED;
    }
    /* The order is read first, so that its revision is never later than the fleet's. */
    threat_order order;
    unsigned failed = 0;
    if (!threat_for(self, &device, &order) || !fleet_refresh(self) ||
        !appraise(self, &device, key, token, &failed)) {
        return OUTCOME_FAILED;
    }
    if (!appraisal_is_authentic(failed)) {
        return OUTCOME_FORGED;
    }
    device.report.seen = now;
    device.report.failed = failed;
    return commit(self, &device, claims, &order, nonce_made, response);
}
