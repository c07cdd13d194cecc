#include "host/fleet/checkin.h"

#include <string.h>

#include "host/fleet/boards.h"
#include "host/fleet/history.h"
#include "host/fleet/planner.h"
#include "host/fleet/rejections.h"
#include "host/fleet/threats.h"
#include "lib/crypto/bytes.h"
#include "lib/verify/rules.h"

static software software_of(const pqb_claims *claims) {
    software runs = {.version = version_pack(claims->version),
                     .counter = claims->image_counter,
                     .rank = bundle_rank(claims->epoch, claims->spare_root != 0)};
    memcpy(runs.image, claims->image, DIGEST_SIZE);
    memcpy(runs.bundle, claims->bundle, DIGEST_SIZE);
    return runs;
}

/* `expected` may then point at `image`. */
static void look_up(const fleet *self, const fleet_device *device, const software *runs,
                    known_image *image, expectation *expected) {
    const fleet_release *release = release_running(self, device, runs);
    const software *source = release != NULL ? &release->holds : &device->factory;
    *image = (known_image){.version = version_unpack(source->version),
                           .counter = (uint32_t)source->counter};
    memcpy(image->digest, runs->image, DIGEST_SIZE);
    expected->image = release != NULL || same_digest(source->image, runs->image) ? image : NULL;
    /* With no record of the first bundle, the bootloader's check of the root's signature stands. */
    expected->bundle_known = pqb_all(device->factory.bundle, 0, DIGEST_SIZE) ||
                             same_digest(runs->bundle, device->factory.bundle) ||
                             release_with_bundle(self, runs->bundle) != NULL;
}

chain_basis checkin_basis(const fleet *self, const fleet_device *device,
                          const fleet_release *next) {
    known_image image;
    expectation expected = {0};
    look_up(self, device, &device->report.runs, &image, &expected);
    chain_basis basis = {.image_known = expected.image != NULL,
                         .bundle_known = expected.bundle_known,
                         .development = (uint8_t)device->development};
    if (next != NULL) {
        memcpy(basis.offered, next->blob, sizeof basis.offered);
    }
    return basis;
}

/* Failures that later evidence does not undo. Whoever has read a development device's secret can
 * leave that claim out. */
static unsigned lasting_checks(const fleet_device *device) {
    return 1U << CHECK_CLONE |
           (device->development == DEVELOPMENT_NO ? 1U << CHECK_DEVELOPMENT : 0);
}

bool fleet_appraise(const fleet *self, const fleet_device *device,
                    const uint8_t key[IDENTITY_KEY_SIZE], const evidence *token, expectation asked,
                    unsigned *failed) {
    device_identity identity = {.handoff = (pqb_handoff)device->handoff,
                                .development = device->development != DEVELOPMENT_NO};
    if (!device_get_board(self, device, &identity.board)) {
        return false;
    }
    memcpy(identity.id, device->id, sizeof identity.id);
    memcpy(identity.public_key, key, sizeof identity.public_key);
    known_image image;
    asked.identity = &identity;
    asked.distrust_development = device->development != DEVELOPMENT_TRUSTED;
    const software runs = software_of(&token->claims);
    look_up(self, device, &runs, &image, &asked);
    fleet_end_turn(self); /* the signature takes long, and `asked` points at nothing of the fleet */
    *failed = evidence_appraise(token, &asked);
    fleet_take_turn(self);
    if ((*failed & 1U << CHECK_SIGNATURE) == 0) {
        const key_names keys = device_keys(self, device, &runs);
        *failed |= high_mark_check(&device->report.peak, &runs, &keys.image) |
                   ((unsigned)device->report.failed & lasting_checks(device)) |
                   (unsigned)software_is_vulnerable(self, device, &runs) << CHECK_VULNERABLE;
    }
    return true;
}

static void take_claims(device_report *report, const pqb_claims *claims) {
    report->runs = software_of(claims);
    report->floor = claims->counter;
    report->trial = claims->trial;
    report->last_failure = claims->last_failure;
    report->mode = claims->mode;
    report->battery = claims->battery;
    report->threat = claims->threat;
    report->faults = claims->faults.count;
    report->fault_cause = claims->faults.cause;
    report->fault_address = claims->faults.address;
    report->ratchet = pqb_claims_ratchet(claims);
}

/* A trial may yet be reverted, and an unknown bundle shows nothing that the fleet can judge by. */
static void raise_peak(const fleet *self, fleet_device *device) {
    device_report *report = &device->report;
    if (report->trial || (report->failed & (1 << CHECK_BUNDLE | 1 << CHECK_EPOCH)) != 0) {
        return;
    }
    const key_names keys = device_keys(self, device, &report->runs);
    report->peak = high_mark_after(&report->peak, report->runs.rank, &keys.image);
    report->peak.counter =
        report->floor > report->peak.counter ? report->floor : report->peak.counter;
}

/* A device names its last rejection for ever, so only a change in the count is news. */
static bool take_rejection(fleet *self, fleet_device *device, const pqb_claims *claims) {
    const bool is_new = claims->rejection.count != device->report.rejected;
    device->report.rejected = claims->rejection.count;
    return !is_new || rejection_record(self, device, claims);
}

static void make_offer(const fleet_release *release, device_report *report, pqb_offer *offer) {
    report->offered = release != NULL ? release->id : 0;
    if (release != NULL) {
        offer->size = (uint32_t)release->size;
        offer->version = version_unpack(release->holds.version);
        memcpy(offer->blob, release->blob, sizeof offer->blob);
        memcpy(offer->key, release->key, sizeof offer->key);
    }
}

/* An authentic check-in. */
typedef struct {
    const pqb_claims *claims;
    uint8_t token[SEQUENCE_SIZE]; /* as in a report */
    int64_t nonce_made;
    int64_t now;
    unsigned failed; /* from evidence_appraise */
    threat_order order;
    const chain_start *start;
} arrival;

/* A clock that was ahead leaves times in the future, which would keep the device out until then.
 * Whenever the report really came, it was not later than now. */
static void report_pull_back(device_report *report, int64_t now) {
    const bool seen_ahead = report->seen > now + CLOCK_TOLERANCE;
    const bool barrier_ahead = report->barrier > now + 2 * CLOCK_TOLERANCE;
    report->seen = seen_ahead ? now : report->seen;
    report->barrier = barrier_ahead ? now + CLOCK_TOLERANCE : report->barrier;
}

/* False if the check-in may be older than the report. Nonces cannot order them, since whoever
 * carries them chooses which the device gets. But a sequence starts again on a device that lost its
 * journal and its cache, and a nonce made after the report arrived does prove a later check-in.
 * Those of the old sequence that are still on their way must then be kept out. */
static bool take_place(device_report *report, const arrival *news) {
    const bool follows = memcmp(news->token, report->token, SEQUENCE_SIZE) > 0;
    if (news->nonce_made <= (follows ? report->barrier : report->seen + CLOCK_TOLERANCE)) {
        return false;
    }
    if (!follows) {
        report->barrier = news->now + CLOCK_TOLERANCE;
    }
    memcpy(report->token, news->token, SEQUENCE_SIZE);
    report->seen = news->now;
    return true;
}

/* The first bootloader makes no short check-ins. */
static bool begin_chain(fleet *self, const fleet_device *device, const arrival *news,
                        const fleet_release *next, pqb_response *response) {
    if (news->start == NULL || pqb_rules_of(news->claims->bootloader) == PQB_RULES_FIRST) {
        return true;
    }
    const chain_basis basis = checkin_basis(self, device, next);
    response->chain = 1;
    pqb_store_le32(response->time, (uint32_t)news->now);
    return chain_begin(self, news->start, device->id, &basis);
}

static bool record(fleet *self, fleet_device *device, const arrival *news, pqb_response *response) {
    device_report *report = &device->report;
    AUTO_BUFFER rejected = {0};
    const unsigned clone = 1U << CHECK_CLONE; /* the locked report says whether it still holds */
    report->failed = (news->failed & ~clone) | (report->failed & lasting_checks(device));
    take_claims(report, news->claims);
    raise_peak(self, device);
    if (!take_rejection(self, device, news->claims) ||
        !rejections_of(self, device->id, &rejected)) {
        return false;
    }
    const planner plan = planner_for(self, device, rejections_in(&rejected));
    *response = (pqb_response){.format_version = PQB_CHECKIN_VERSION, .accepted = 1};
    response->threat = threat_decide(self, &news->order, news->claims->stored_threat,
                                     news->claims->raised, report);
    const fleet_release *next = planner_next(&plan);
    make_offer(next, report, &response->offer);
    return report_save(self, device) && begin_chain(self, device, news, next, response);
}

static checkin_outcome transact(fleet *self, fleet_device *device, const arrival *news,
                                pqb_response *response) {
    bool fresh = false;
    if (!nonce_spend(self, news->claims->nonce.bytes, news->nonce_made, &fresh)) {
        return OUTCOME_FAILED;
    }
    if (!fresh) {
        return OUTCOME_REPLAYED;
    }
    if (!report_lock(self, device)) {
        return OUTCOME_FAILED;
    }
    report_pull_back(&device->report, news->now);
    if (trail_shows_clone(&device->report.trail, news->token, news->nonce_made, news->now)) {
        device->report.failed |= 1 << CHECK_CLONE;
    }
    if (!take_place(&device->report, news)) {
        return report_save(self, device) ? OUTCOME_STALE : OUTCOME_FAILED;
    }
    return record(self, device, news, response) ? OUTCOME_ACCEPTED : OUTCOME_FAILED;
}

/* The nonce is spent with the report, and both are committed before any response leaves. A
 * device stops repeating an alarm once it is answered, so that must reach the disk first. */
static checkin_outcome commit(fleet *self, fleet_device *device, const arrival *news,
                              pqb_response *response) {
    if (!db_begin(self->db, news->claims->raised ? DB_DURABLE : DB_SHARED)) {
        return OUTCOME_FAILED;
    }
    const checkin_outcome outcome = transact(self, device, news, response);
    return db_end(self->db, outcome != OUTCOME_FAILED) ? outcome : OUTCOME_FAILED;
}

checkin_outcome fleet_check_in(fleet *self, const evidence *token, int64_t nonce_made, int64_t now,
                               const chain_start *start, pqb_response *response) {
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
    const expectation asked = {.nonce = {claims->nonce.bytes, PQB_CHECKIN_NONCE_SIZE}};
    /* The order is read first, so that its revision is never later than the fleet's. */
    arrival news = {.claims = claims, .nonce_made = nonce_made, .now = now, .start = start};
    pqb_store_be32(news.token, claims->sequence.era);
    pqb_store_be32(news.token + 4, claims->sequence.batch);
    pqb_store_be32(news.token + 8, claims->sequence.index);
    if (!threat_for(self, &device, &news.order) || !fleet_refresh(self) ||
        !fleet_appraise(self, &device, key, token, asked, &news.failed)) {
        return OUTCOME_FAILED;
    }
    if (!appraisal_is_authentic(news.failed)) {
        return OUTCOME_FORGED;
    }
    return commit(self, &device, &news, response);
}
