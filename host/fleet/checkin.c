#include "host/fleet/checkin.h"

#include <string.h>

#include "host/fleet/boards.h"
#include "host/fleet/history.h"
#include "host/fleet/planner.h"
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

static bool appraise_claims(const fleet *self, const fleet_device *device, const pqb_claims *claims,
                            expectation asked, unsigned *failed) {
    device_identity identity = {.handoff = (pqb_handoff)device->handoff,
                                .development = device->development != DEVELOPMENT_NO};
    if (!device_get_board(self, device, &identity.board)) {
        return false;
    }
    known_image image;
    asked.identity = &identity;
    asked.distrust_development = device->development != DEVELOPMENT_TRUSTED;
    const software runs = software_of(claims);
    const key_names keys = device_keys(self, device, &runs);
    look_up(self, device, &runs, &image, &asked);
    *failed = claims_appraise(claims, &asked) |
              high_mark_check(&device->report.peak, &runs, &keys.image) |
              ((unsigned)device->report.failed & lasting_checks(device)) |
              (unsigned)software_is_vulnerable(self, device, &runs) << CHECK_VULNERABLE;
    return true;
}

bool fleet_appraise(const fleet *self, const fleet_device *device,
                    const uint8_t key[IDENTITY_KEY_SIZE], const evidence *token, expectation asked,
                    unsigned *failed) {
    *failed = 1U << CHECK_SIGNATURE;
    return !evidence_is_signed(token, device->id, key) ||
           appraise_claims(self, device, &token->claims, asked, failed);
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
static bool take_rejection(fleet *self, device_records *records, const pqb_claims *claims) {
    fleet_device *device = &records->device;
    if (claims->rejection.count == device->report.rejected) {
        return true;
    }
    device->report.rejected = claims->rejection.count;
    rejection_list_free(&records->rejected);
    return rejection_record(self, device, claims) &&
           rejections_of(self, device->id, &records->rejected);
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

/* A check-in on its way through. */
typedef struct {
    full_checkin *checkin;
    const pqb_claims *claims;
    uint8_t token[SEQUENCE_SIZE]; /* as in a report */
    int64_t now;
    device_credential credential;
    int64_t nonce_is_fresh;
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
    if (news->checkin->nonce_made <= (follows ? report->barrier : report->seen + CLOCK_TOLERANCE)) {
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
static bool begin_chain(fleet *self, fleet_device *device, const arrival *news,
                        const fleet_release *next) {
    full_checkin *checkin = news->checkin;
    if (pqb_rules_of(news->claims->bootloader) == PQB_RULES_FIRST) {
        return true;
    }
    const chain_basis basis = checkin_basis(self, device, next);
    checkin->response.chain = 1;
    pqb_store_le32(checkin->response.time, (uint32_t)news->now);
    return chain_begin(self, checkin->start, device, &basis);
}

static bool record(fleet *self, device_records *records, const arrival *news) {
    const pqb_claims *claims = news->claims;
    const expectation asked = {.nonce = {claims->nonce.bytes, PQB_CHECKIN_NONCE_SIZE}};
    fleet_device *device = &records->device;
    device_report *report = &device->report;
    pqb_response *response = &news->checkin->response;
    unsigned failed = 0;
    if (!appraise_claims(self, device, claims, asked, &failed)) {
        return false;
    }
    report->failed = failed;
    take_claims(report, claims);
    raise_peak(self, device);
    if (!take_rejection(self, records, claims)) {
        return false;
    }
    const planner plan = planner_for(self, device, rejections_in(&records->rejected.found));
    *response = (pqb_response){.format_version = PQB_CHECKIN_VERSION, .accepted = 1};
    response->threat = threat_decide(self, device, claims->stored_threat, claims->raised);
    const fleet_release *next = planner_next(&plan);
    make_offer(next, report, &response->offer);
    return begin_chain(self, device, news, next) && report_save(self, device);
}

/* It is spent with the report, or not at all. */
static bool spend_nonce(fleet *self, void *context) {
    arrival *news = context;
    return nonce_spend(self, news->claims->nonce.bytes, news->checkin->nonce_made,
                       &news->nonce_is_fresh);
}

static checkin_outcome judge(fleet *self, void *context, device_records *records) {
    const arrival *news = context;
    device_report *report = &records->device.report;
    if (news->nonce_is_fresh == 0) {
        return OUTCOME_REPLAYED;
    }
    report_pull_back(report, news->now);
    if (trail_shows_clone(&report->trail, news->token, news->checkin->nonce_made, news->now)) {
        report->failed |= 1 << CHECK_CLONE;
    }
    if (!take_place(report, news)) {
        return report_save(self, &records->device) ? OUTCOME_STALE : OUTCOME_FAILED;
    }
    return record(self, records, news) ? OUTCOME_ACCEPTED : OUTCOME_FAILED;
}

static bool read_credentials(fleet *self, arrival *news, size_t count) {
    fleet_take_turn(self);
    bool done = db_begin_group(self->db) && pseudonyms_refresh(self);
    for (size_t i = 0; done && i < count; i++) {
        done = device_read_credential(self, news[i].claims->id, &news[i].credential);
    }
    done = db_end_group(self->db, done);
    for (size_t i = 0; !done && i < count; i++) {
        news[i].checkin->outcome = checkins_failure(self, count);
    }
    fleet_end_turn(self);
    return done;
}

/* This takes long, so it holds no turn or lock. */
static checkin_outcome authenticate(const arrival *news) {
    const device_credential *credential = &news->credential;
    if (credential->found == 0 || credential->revoked) {
        return credential->found != 0 ? OUTCOME_REVOKED : OUTCOME_UNENROLLED;
    }
    return news->claims->nonce.size == PQB_CHECKIN_NONCE_SIZE &&
                   evidence_is_signed(news->checkin->token, news->claims->id, credential->key)
               ? OUTCOME_POSTPONED
               : OUTCOME_FORGED;
}

void fleet_check_in(fleet *self, full_checkin *checkins, size_t count, int64_t now) {
    arrival news[CHECKINS_TOGETHER];
    for (size_t i = 0; i < count; i++) {
        const pqb_claims *claims = &checkins[i].token->claims;
        news[i] = (arrival){.checkin = &checkins[i], .claims = claims, .now = now};
        pqb_store_be32(news[i].token, claims->sequence.era);
        pqb_store_be32(news[i].token + 4, claims->sequence.batch);
        pqb_store_be32(news[i].token + 8, claims->sequence.index);
    }
    if (count == 0 || !read_credentials(self, news, count)) {
        return;
    }
    checkin_batch batch = {.prepare = spend_nonce, .judge = judge};
    for (size_t i = 0; i < count; i++) {
        checkins[i].outcome = authenticate(&news[i]);
        if (checkins[i].outcome == OUTCOME_POSTPONED) {
            batch.members[batch.count++] = (batch_member){
                news[i].claims->id, news[i].claims->raised, &news[i], &checkins[i].outcome};
        }
    }
    checkin_batch_commit(self, &batch);
}
