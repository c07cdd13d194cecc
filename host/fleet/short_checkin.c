#include "host/fleet/short_checkin.h"

#include <openssl/rand.h>

#include "host/fleet/planner.h"
#include "host/fleet/rejections.h"
#include "host/fleet/threats.h"
#include "host/image/keys/key.h"
#include "lib/crypto/bytes.h"

typedef struct {
    const chain_keeper *keeper;
    chain_position position;
    pqb_short_status status;
    int64_t now;
    fleet_device device;
    threat_order threat;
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
static bool decide_to_call(fleet *self, short_arrival *news) {
    AUTO_BUFFER rejected = {0};
    if (!rejections_of(self, news->device.id, &rejected)) {
        return false;
    }
    const planner plan = planner_for(self, &news->device, rejections_in(&rejected));
    const chain_basis basis = checkin_basis(self, &news->device, planner_next(&plan));
    news->order.come = memcmp(&basis, &news->position.chain.secret.basis, sizeof basis) != 0;
    return true;
}

/* A short status has no room for a fault's cause. */
static void report_take_fault_count(device_report *report, uint8_t count) {
    if (count != report->faults) {
        report->faults = count;
        report->fault_cause = count != 0 ? PQB_FAULT_UNKNOWN : 0;
        report->fault_address = 0;
    }
}

static bool record(fleet *self, short_arrival *news) {
    const pqb_short_status *status = &news->status;
    device_report *report = &news->device.report;
    report->seen = news->now;
    report->battery = status->battery;
    report->mode = status->mode;
    report->threat = status->threat;
    report->last_failure = pqb_load_le16(status->last_failure);
    report_take_fault_count(report, status->faults);
    news->order.threat =
        threat_decide(self, &news->threat, status->stored_threat, status->raised, report);
    pqb_store_le32(news->order.time, (uint32_t)news->now);
    return decide_to_call(self, news) && report_save(self, &news->device);
}

/* It reads inside the transaction too, where SQLite takes no lock for each statement. As for a full
 * check-in, the order is read before the fleet's revision. */
static checkin_outcome transact(fleet *self, short_arrival *news,
                                uint8_t response[PQB_SHORT_SIZE]) {
    uint8_t key[IDENTITY_KEY_SIZE];
    bool found = false;
    bool fresh = false;
    if (!device_find(self, news->position.chain.device, &news->device, key, &found)) {
        return OUTCOME_FAILED;
    }
    if (!found || news->device.revoked) {
        return found ? OUTCOME_REVOKED : OUTCOME_UNENROLLED;
    }
    if (!threat_for(self, &news->device, &news->threat) || !fleet_refresh(self) ||
        !report_lock(self, &news->device) ||
        !chain_advance(self, news->keeper, &news->position, &fresh)) {
        return OUTCOME_FAILED;
    }
    if (!fresh) {
        return OUTCOME_REPLAYED;
    }
    return record(self, news) && seal_response(news, response) ? OUTCOME_ACCEPTED : OUTCOME_FAILED;
}

/* A device stops repeating an alarm once it is answered, so that must reach the disk first. */
static checkin_outcome take(fleet *self, short_arrival *news, uint8_t response[PQB_SHORT_SIZE]) {
    if (!db_begin(self->db, news->status.raised ? DB_DURABLE : DB_SHARED)) {
        return OUTCOME_FAILED;
    }
    const checkin_outcome outcome = transact(self, news, response);
    return db_end(self->db, outcome != OUTCOME_FAILED) ? outcome : OUTCOME_FAILED;
}

checkin_outcome fleet_short_check_in(fleet *self, const chain_keeper *keeper,
                                     const uint8_t request[PQB_SHORT_SIZE], int64_t now,
                                     uint8_t response[PQB_SHORT_SIZE]) {
    short_arrival news = {.keeper = keeper, .now = now};
    bool found = false;
    checkin_outcome outcome = OUTCOME_FAILED;
    if (chain_find(self, keeper, request, &news.position, &found)) {
        outcome = !found                          ? OUTCOME_UNREADABLE
                  : !open_status(&news, request)  ? OUTCOME_FORGED
                  : !is_well_formed(&news.status) ? OUTCOME_UNREADABLE
                                                  : take(self, &news, response);
    }
    OPENSSL_cleanse(&news.position, sizeof news.position);
    return outcome;
}
