#include "client/short.h"

#include "client/coap_exchange.h"
#include "client/http.h"
#include "client/monitor.h"
#include "lib/crypto/aead.h"
#include "lib/crypto/bytes.h"
#include "pqboot/try.h"

bool pqb_short_needs_request(void) {
    const uint32_t state = pqb_short_slot_of_board()->state;
    return state == PQB_SHORT_WANTED || state == PQB_SHORT_OUTDATED || state == PQB_SHORT_ANSWERED;
}

static bool open_response(const pqb_coap_message *message, const uint8_t key[PQB_AEAD_KEY_SIZE],
                          pqb_short_response *response) {
    uint8_t nonce[PQB_AEAD_NONCE_SIZE] = {0};
    if (message->code / 32 != PQB_COAP_SUCCESS / 32 || message->payload.size != sizeof *response) {
        return false;
    }
    pqb_copy(response, message->payload.data, sizeof *response);
    pqb_copy(nonce, response->nonce, sizeof response->nonce);
    return pqb_aead_decrypt(key, nonce, "", 0, (uint8_t *)&response->reply, sizeof response->reply,
                            response->tag) == PQB_VALID;
}

/* Under the `locked` hand-off it waits there for the next boot. */
static pqb_err leave_order(pqb_short_slot *slot, const pqb_short_response *response) {
    uint32_t size = 0;
    pqb_copy(slot->exchange.message, response, sizeof *response);
    slot->state = PQB_SHORT_ANSWERED;
    return pqb_under_monitor()
               ? pqb_monitor_service(PQB_REQUEST_CHECKIN_SHORT, PQB_SHORT_ORDER_ONLY,
                                     slot->exchange.message, &size, sizeof slot->exchange.message)
               : PQB_OK;
}

static pqb_err post(pqb_coap *coap, const pqb_short_exchange *prepared, bool *settled) {
    pqb_short_slot *slot = pqb_short_slot_of_board();
    const pqb_coap_message request = {.code = PQB_COAP_POST,
                                      .path = "short",
                                      .payload = {prepared->message, sizeof prepared->message}};
    pqb_coap_message message;
    pqb_short_response response;
    PQB_TRY(pqb_coap_begin(coap));
    PQB_TRY(pqb_http_is_link(coap->link) ? pqb_http_exchange(coap, &request, &message)
                                         : pqb_coap_exchange(coap, &request, &message));
    if (message.code >= PQB_COAP_TOO_MANY) {
        return PQB_ERR_COAP_REFUSED; /* a full check-in would only add to its trouble */
    }
    if (!open_response(&message, prepared->key, &response)) {
        slot->state = PQB_SHORT_NONE; /* the server does not know the chain */
        return PQB_OK;
    }
    *settled = !response.reply.come;
    return leave_order(slot, &response);
}

pqb_err pqb_short_check_in(pqb_coap *coap, bool *settled) {
    pqb_short_slot *slot = pqb_short_slot_of_board();
    pqb_short_exchange prepared;
    *settled = false;
    if (slot->state != PQB_SHORT_READY) {
        return PQB_OK;
    }
    /* The same bytes in a later check-in would link the two. */
    slot->state = PQB_SHORT_WANTED;
    pqb_copy(&prepared, &slot->exchange, sizeof prepared);
    pqb_wipe(&slot->exchange, sizeof slot->exchange);
    const pqb_err result = post(coap, &prepared, settled);
    pqb_wipe(&prepared, sizeof prepared);
    return result;
}
