#include "host/fleet/short_checkin.h"

#include <openssl/rand.h>

#include "host/fleet/planner.h"
#include "host/fleet/threats.h"
#include "host/image/keys/key.h"
#include "lib/crypto/bytes.h"

typedef struct {
    const short_checkin *checkin;
    const chain_keeper *keeper;
    int64_t now;
    uint8_t name[PQB_PSEUDONYM_SIZE];
    stored_chain stored;
    chain_position position;
    pqb_short_status status;
    pqb_short_order order;
} short_arrival;

/* The same limits as a token's claims have. */
static bool is_well_formed(const pqb_short_status *status) {
    return status->battery <= 100 && status->threat < PQB_THREAT_COUNT &&
           status->stored_threat < PQB_THREAT_COUNT && status->raised <= 1 &&
           (status->mode < PQB_MODE_COUNT || status->mode == PQB_MODE_NONE);
}

static bool open_status(short_arrival *news, const uint8_t request[PQB_SHORT_SIZE]) {
    const hpke_bytes sealed = {request + PQB_PSEUDONYM_SIZE, PQB_SHORT_SIZE - PQB_PSEUDONYM_SIZE};
    aead_key key = {0};
    memcpy(key.key, news->position.step.request_key, sizeof key.key);
    const bool opened =
        aead_decrypt(news->keeper->suite, &key, HPKE_EMPTY, sealed, (uint8_t *)&news->status);
    OPENSSL_cleanse(&key, sizeof key);
    return opened;
}

/* Seals in place, and the tag follows. */
static bool seal(hpke_suite *suite, const uint8_t secret[AEAD_KEY_SIZE],
                 const uint8_t nonce[PQB_SHORT_NONCE_SIZE], uint8_t *text, size_t size) {
    aead_key key = {0};
    memcpy(key.key, secret, sizeof key.key);
    memcpy(key.nonce, nonce, PQB_SHORT_NONCE_SIZE);
    const bool sealed = aead_encrypt(suite, &key, HPKE_EMPTY, (hpke_bytes){text, size}, text);
    OPENSSL_cleanse(&key, sizeof key);
    return sealed;
}

/* The nonce keeps a step's keys safe even if a copy of the database answers the same request. */
static bool seal_response(const short_arrival *news, uint8_t out[PQB_SHORT_SIZE]) {
    const pqb_chain_step *step = &news->position.step;
    const pqb_short_response response = {
        .reply = {.come = news->order.come,
                  .changes_threat = news->order.threat != PQB_THREAT_UNCHANGED,
                  .order = news->order}};
    hpke_suite *suite = news->keeper->suite;
    memcpy(out, &response, sizeof response);
    return (RAND_bytes(out, PQB_SHORT_NONCE_SIZE) == 1 &&
            seal(suite, step->order_key, out, out + offsetof(pqb_short_response, reply.order),
                 sizeof response.reply.order) &&
            seal(suite, step->response_key, out, out + offsetof(pqb_short_response, reply),
                 sizeof response.reply)) ||
           openssl_fail("seal a response");
}

/* Nothing that the status says goes into this, or the size of the next check-in would show it. */
static bool must_come(const fleet *self, const device_records *records, const chain *held) {
    const planner plan =
        planner_for(self, &records->device, rejections_in(&records->rejected.found));
    const chain_basis basis = checkin_basis(self, &records->device, planner_next(&plan));
    return memcmp(&basis, &held->secret.basis, sizeof basis) != 0;
}

/* A short status has no room for a fault's cause. */
static void report_take_fault_count(device_report *report, uint8_t count) {
    if (count != report->faults) {
        report->faults = count;
        report->fault_cause = count != 0 ? PQB_FAULT_UNKNOWN : 0;
        report->fault_address = 0;
    }
}

static bool record(fleet *self, device_records *records, short_arrival *news) {
    const pqb_short_status *status = &news->status;
    device_report *report = &records->device.report;
    report->seen = news->now;
    report->battery = status->battery;
    report->mode = status->mode;
    report->threat = status->threat;
    report->last_failure = pqb_load_le16(status->last_failure);
    report_take_fault_count(report, status->faults);
    news->order.threat =
        threat_decide(self, &records->device, status->stored_threat, status->raised);
    pqb_store_le32(news->order.time, (uint32_t)news->now);
    news->order.come = must_come(self, records, &news->position.chain);
    return report_save(self, &records->device);
}

static checkin_outcome judge(fleet *self, void *context, device_records *records) {
    short_arrival *news = context;
    bool fresh = false;
    if (!chain_advance(self, news->keeper, &records->device, &news->position, &fresh)) {
        return OUTCOME_FAILED;
    }
    if (!fresh) {
        return OUTCOME_REPLAYED;
    }
    return record(self, records, news) && seal_response(news, news->checkin->response)
               ? OUTCOME_ACCEPTED
               : OUTCOME_FAILED;
}

static bool find_chains(fleet *self, short_arrival *news, size_t count, db_life *life) {
    fleet_take_turn(self);
    bool done = db_begin_group(self->db) && pseudonyms_refresh(self);
    for (size_t i = 0; done && i < count; i++) {
        done = chain_name(news[i].keeper, news[i].checkin->request, news[i].name) &&
               pseudonyms_find(self, news[i].name, &news[i].stored);
    }
    done = db_end_group(self->db, done);
    for (size_t i = 0; !done && i < count; i++) {
        *news[i].checkin->outcome = checkins_failure(self, count);
    }
    *life = self->life;
    fleet_end_turn(self);
    return done;
}

static checkin_outcome authenticate(short_arrival *news, db_life life) {
    bool found = false;
    if (!chain_open(news->keeper, &news->stored, life, news->name, &news->position, &found)) {
        return OUTCOME_FAILED;
    }
    return !found                                       ? OUTCOME_UNREADABLE
           : !open_status(news, news->checkin->request) ? OUTCOME_FORGED
           : !is_well_formed(&news->status)             ? OUTCOME_UNREADABLE
                                                        : OUTCOME_POSTPONED;
}

void fleet_short_check_in(fleet *self, const chain_keeper *keeper, const short_checkin *checkins,
                          size_t count, int64_t now) {
    short_arrival news[CHECKINS_TOGETHER];
    db_life life;
    for (size_t i = 0; i < count; i++) {
        news[i] = (short_arrival){.checkin = &checkins[i], .keeper = keeper, .now = now};
    }
    if (count == 0 || !find_chains(self, news, count, &life)) {
        return;
    }
    checkin_batch batch = {.judge = judge};
    for (size_t i = 0; i < count; i++) {
        *checkins[i].outcome = authenticate(&news[i], life);
        if (*checkins[i].outcome == OUTCOME_POSTPONED) {
            batch.members[batch.count++] = (batch_member){
                news[i].stored.device, news[i].status.raised, &news[i], checkins[i].outcome};
        }
    }
    checkin_batch_commit(self, &batch);
    OPENSSL_cleanse(news, count * sizeof *news);
}
