#include "host/server/coap/postponed.h"

#include <stdlib.h>
#include <time.h>

bool postponed_has(const postponed_list *self, const coap_session_t *session,
                   const coap_pdu_t *request) {
    for (size_t i = 0; i < self->count; i++) {
        const postponed *item = self->items[i];
        if (item->session == session &&
            coap_pdu_get_mid(item->reply) == coap_pdu_get_mid(request)) {
            return true;
        }
    }
    return false;
}

void postponed_add(postponed_list *self, coap_session_t *session, const exchange *waiting) {
    const coap_pdu_t *request = waiting->request;
    const coap_bin_const_t token = coap_pdu_get_token(request);
    const bool confirmable = coap_pdu_get_type(request) == COAP_MESSAGE_CON;
    postponed *item = self->count < MAX_POSTPONED ? malloc(sizeof *item) : NULL;
    coap_pdu_t *reply =
        coap_pdu_init(confirmable ? COAP_MESSAGE_ACK : COAP_MESSAGE_NON, NO_ANSWER,
                      coap_pdu_get_mid(request), coap_session_max_pdu_size(session));
    if (item == NULL || reply == NULL || coap_add_token(reply, token.length, token.s) == 0) {
        coap_delete_pdu(reply);
        free(item);
        return;
    }
    *item = (postponed){coap_session_reference(session), reply, *waiting};
    item->exchange.request = NULL;
    self->items[self->count++] = item;
}

static void release(postponed *item) {
    coap_session_release(item->session);
    free(item);
}

void postponed_resume(postponed_list *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        postponed *item = self->items[i];
        const coap_pdu_code_t code = item->exchange.resume(&item->exchange);
        if (code == NO_ANSWER) {
            self->items[kept++] = item;
            continue;
        }
        item->exchange.now = time(NULL);
        exchange_answer(&item->exchange, code, item->reply);
        (void)coap_send(item->session, item->reply); /* which frees it */
        release(item);
    }
    self->count = kept;
}

void postponed_free(postponed_list *self) {
    for (; self->count != 0; self->count--) {
        coap_delete_pdu(self->items[self->count - 1]->reply);
        release(self->items[self->count - 1]);
    }
}
