#include "pqboot/app_service.h"

#include <stddef.h>

#include "client/monitor.h"
#include "client/short.h"
#include "lib/format/protocol.h"
#include "pqboot/app.h"

/* Many bits, so that RAM which lost power does not pass for it. */
#define CHECKIN_PENDING 0x31435150U

static pqb_err ask(pqb_request request, uint32_t argument, const void *data, uint32_t size) {
    pqb_mailbox *mailbox = &pqb_board.shared->mailbox;
    mailbox->magic = 0;
    mailbox->request = request;
    mailbox->argument = argument;
    mailbox->size = size;
    /* The data may be part of the last answer, which a forward copy leaves intact. */
    for (uint32_t i = 0; i < size; i++) {
        mailbox->data[i] = ((const uint8_t *)data)[i];
    }
    if (!pqb_under_monitor()) {
        mailbox->magic = PQB_MAILBOX_MAGIC;
        pqb_board.reset();
    }
    const pqb_err result =
        pqb_monitor_service(request, argument, mailbox->data, &mailbox->size, sizeof mailbox->data);
    if (request == PQB_REQUEST_REPORT_THREAT) {
        return result;
    }
    mailbox->result = result;
    mailbox->magic = PQB_MAILBOX_ANSWERED;
    return PQB_OK;
}

pqb_err pqb_app_report_threat(pqb_threat level) {
    pqb_app_state *kept = &pqb_board.shared->app_state;
    if ((unsigned)level >= PQB_THREAT_COUNT) {
        return PQB_ERR_APP_USAGE;
    }
    /* Even a level that is noted must cancel a pending response, which could lower it. */
    if (level <= pqb_app_status()->noted_threat && kept->checkin != CHECKIN_PENDING &&
        kept->short_checkin.state != PQB_SHORT_ANSWERED) {
        return PQB_OK;
    }
    kept->checkin = 0;
    return ask(PQB_REQUEST_REPORT_THREAT, level, NULL, 0);
}

pqb_err pqb_app_ask_evidence(const void *nonce, uint32_t size, pqb_measure measure) {
    if (nonce == NULL || size < PQB_NONCE_MIN || size > PQB_NONCE_MAX) {
        return PQB_ERR_APP_USAGE;
    }
    return ask(PQB_REQUEST_EVIDENCE, measure, nonce, size);
}

pqb_err pqb_app_ask_seal(const void *nonce, uint32_t size) {
    if (nonce == NULL || size != PQB_CHECKIN_NONCE_SIZE) {
        return PQB_ERR_APP_USAGE;
    }
    if (!pqb_app_status()->may_check_in) {
        return PQB_ERR_CHECKIN_POSTPONED;
    }
    pqb_board.shared->app_state.checkin = CHECKIN_PENDING;
    return ask(PQB_REQUEST_CHECKIN_SEAL, 0, nonce, size);
}

pqb_err pqb_app_ask_open(const void *response, uint32_t size) {
    if (response == NULL || size != PQB_RESPONSE_SIZE) {
        return PQB_ERR_APP_USAGE;
    }
    return ask(PQB_REQUEST_CHECKIN_OPEN, 0, response, size);
}

pqb_err pqb_short_ask(void) {
    return ask(PQB_REQUEST_CHECKIN_SHORT, PQB_SHORT_NOW, NULL, 0);
}

pqb_err pqb_app_ask_seed(void) {
    return ask(PQB_REQUEST_SEED, 0, NULL, 0);
}

pqb_request pqb_app_answer_waiting(void) {
    const pqb_mailbox *mailbox = &pqb_board.shared->mailbox;
    return mailbox->magic == PQB_MAILBOX_ANSWERED ? (pqb_request)mailbox->request
                                                  : PQB_REQUEST_NONE;
}

pqb_request pqb_app_collect(pqb_answer *answer) {
    pqb_mailbox *mailbox = &pqb_board.shared->mailbox;
    const pqb_request request = pqb_app_answer_waiting();
    if (request == PQB_REQUEST_NONE) {
        *answer = (pqb_answer){PQB_ERR_APP_USAGE, NULL, 0};
        return request;
    }
    mailbox->magic = 0;
    *answer = (pqb_answer){(pqb_err)mailbox->result, mailbox->data, mailbox->size};
    if (request == PQB_REQUEST_CHECKIN_OPEN && answer->result == PQB_OK) {
        pqb_board.shared->app_state.checkin = 0;
    }
    return request;
}

void *pqb_app_place(void) {
    return pqb_board.shared->app_state.bytes;
}
