/* The check-in. Each step ends by asking the bootloader for something, which may restart the
 * device, and the answer that waits says which step is next. */
#include "client/pending.h"
#include "client/short.h"
#include "lib/crypto/bytes.h"
#include "lib/format/protocol.h"
#include "pqboot/app.h"
#include "pqboot/app_service.h"
#include "pqboot/ota.h"
#include "pqboot/try.h"

_Static_assert((int)PQB_SEED_SIZE == (int)PQB_COAP_SEED_SIZE, "the bootloader seeds the client");

void pqb_ota_init(pqb_ota *ota, const pqb_link *link, const pqb_coap_settings *settings,
                  pqb_ota_place *place) {
    pqb_fill(ota, 0, sizeof *ota);
    ota->coap.link = link;
    ota->coap.settings = *settings;
    ota->coap.seed = place->seed;
    ota->place = place;
}

bool pqb_ota_is_checking_in(const pqb_ota_place *place) {
    return place->asked != PQB_REQUEST_NONE;
}

static pqb_err transfer(pqb_ota *ota, const pqb_coap_request *request) {
    PQB_TRY(pqb_coap_begin(&ota->coap));
    return pqb_coap_fetch(&ota->coap, request);
}

static pqb_err fetch_nonce(pqb_ota *ota) {
    const pqb_coap_request get = {
        .path = "nonce", .reply = ota->chunk, .reply_size = PQB_CHECKIN_NONCE_SIZE};
    PQB_TRY(transfer(ota, &get));
    ota->place->asked = PQB_REQUEST_CHECKIN_SEAL;
    return pqb_app_ask_seal(get.reply, get.reply_size);
}

static pqb_err post_evidence(pqb_ota *ota, const pqb_answer *encrypted) {
    const pqb_coap_request post = {.path = "checkin",
                                   .body = encrypted->data,
                                   .body_size = encrypted->size,
                                   .reply = ota->chunk,
                                   .reply_size = PQB_RESPONSE_SIZE};
    PQB_TRY(transfer(ota, &post));
    ota->place->asked = PQB_REQUEST_CHECKIN_OPEN;
    return pqb_app_ask_open(post.reply, post.reply_size);
}

/* Takes the answer that is due, if one is. Asking again for one that never comes would restart the
 * device for ever. */
static pqb_err collect(pqb_ota_place *place, pqb_answer *answer) {
    const pqb_request due = (pqb_request)place->asked;
    place->asked = PQB_REQUEST_NONE;
    if (due == PQB_REQUEST_NONE) {
        return PQB_OK;
    }
    if (pqb_app_answer_waiting() != due || pqb_app_collect(answer) != due) {
        return PQB_ERR_CHECKIN_NONE;
    }
    return answer->result;
}

static pqb_err take_offer(pqb_ota *ota, const pqb_offer *offered, pqb_offer *offer) {
    pqb_ota_place *place = ota->place;
    PQB_TRY(pqb_pending_cancel_other(ota, offered));
    pqb_copy(offer, offered, sizeof *offer);
    /* The server now knows of the rejection, so the same offer is an order to retry. */
    if (place->rejections != pqb_app_status()->rejections) {
        pqb_fill(place->staged, 0, sizeof place->staged);
    }
    return PQB_OK;
}

/* A short check-in if there can be one, and the start of a full one unless that settles it. */
static pqb_err begin(pqb_ota *ota, pqb_request answered, bool *settled) {
    /* Going on to a full one would show that the device had changed since it answered. */
    const bool is_outdated = pqb_short_slot_of_board()->state == PQB_SHORT_OUTDATED;
    if (answered == PQB_REQUEST_CHECKIN_SHORT ? is_outdated : pqb_short_needs_request()) {
        ota->place->asked = PQB_REQUEST_CHECKIN_SHORT;
        return pqb_short_ask();
    }
    PQB_TRY(pqb_short_check_in(&ota->coap, settled));
    return *settled ? PQB_OK : fetch_nonce(ota);
}

static pqb_err run_steps(pqb_ota *ota, pqb_offer *offer) {
    pqb_ota_place *place = ota->place;
    for (bool settled = false; !settled;) {
        const pqb_request answered = (pqb_request)place->asked;
        pqb_answer answer;
        PQB_TRY(collect(place, &answer));
        if (answered == PQB_REQUEST_CHECKIN_OPEN) {
            return take_offer(ota, answer.data, offer);
        }
        if (answered == PQB_REQUEST_SEED) {
            pqb_copy(place->seed, answer.data, sizeof place->seed);
            place->seeded = true;
        }
        if (!pqb_app_status()->may_check_in) {
            return PQB_ERR_CHECKIN_POSTPONED;
        }
        if (!place->seeded) {
            place->asked = PQB_REQUEST_SEED;
            PQB_TRY(pqb_app_ask_seed());
        } else {
            PQB_TRY(answered == PQB_REQUEST_CHECKIN_SEAL ? post_evidence(ota, &answer)
                                                         : begin(ota, answered, &settled));
        }
    }
    return take_offer(ota, &pqb_short_slot_of_board()->offer, offer);
}

pqb_err pqb_ota_check_in(pqb_ota *ota, pqb_offer *offer) {
    pqb_fill(offer, 0, sizeof *offer);
    const pqb_err result = run_steps(ota, offer);
    ota->place->asked = PQB_REQUEST_NONE;
    return result;
}
