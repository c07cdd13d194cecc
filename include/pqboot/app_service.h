/* Evidence and the check-in, which the bootloader or its monitor makes for the application.
 *
 * An application asks, and then collects the answer. Under the `monitor` hand-off an asking call
 * returns once the answer waits. Under `locked` it restarts the device, and the answer waits when
 * the application starts again. So one loop serves both:
 *
 *     for (;;) {
 *         pqb_answer answer;
 *         switch (pqb_app_collect(&answer)) {
 *         case PQB_REQUEST_CHECKIN_SEAL:  post answer.data;  pqb_app_ask_open(response, size);
 *         case PQB_REQUEST_CHECKIN_OPEN:  act on the pqb_offer in answer.data, and leave the loop
 *         default:                        fetch a nonce;  pqb_app_ask_seal(nonce, size);
 *         }
 *     }
 *
 * An asking call returns PQB_OK if an answer waits, whose own result may still be a refusal. It
 * replaces any answer that was not collected, and so may a threat report. */
#ifndef PQBOOT_APP_SERVICE_H
#define PQBOOT_APP_SERVICE_H

#include "pqboot/language.h"
#include "pqboot/mailbox.h"
#include "pqboot/offer.h"

PQB_BEGIN_DECLS

typedef struct {
    pqb_err result;
    const void *data; /* aligned to 4 bytes, and valid until the next asking call */
    uint32_t size;    /* 0 unless the result is PQB_OK */
} pqb_answer;

/* Asks for an evidence token. The nonce has PQB_NONCE_MIN to PQB_NONCE_MAX bytes. */
pqb_err pqb_app_ask_evidence(const void *nonce, uint32_t size, pqb_measure measure);

/* Asks for the body of POST /checkin, given the body of GET /nonce. It replaces any check-in whose
 * response is pending. Below the policy's least battery it returns PQB_ERR_CHECKIN_POSTPONED. */
pqb_err pqb_app_ask_seal(const void *nonce, uint32_t size);

/* Asks to open the response to the pending check-in, and to store its threat level. The answer is
 * a pqb_offer. After PQB_ERR_CHECKIN_RESPONSE the true response can still be opened. */
pqb_err pqb_app_ask_open(const void *response, uint32_t size);

/* Asks for PQB_SEED_SIZE random bytes that never repeat, even on a board with no entropy. */
pqb_err pqb_app_ask_seed(void);

/* The request whose answer waits, or PQB_REQUEST_NONE. */
pqb_request pqb_app_answer_waiting(void);

/* Takes the answer that waits, and says which request it is for, or gives PQB_REQUEST_NONE. */
pqb_request pqb_app_collect(pqb_answer *answer);

/* PQB_PLACE_SIZE bytes for the application's state, kept over restarts and sleep. They are zeros
 * after a power-on, and when another image has started. */
void *pqb_app_place(void);

PQB_END_DECLS

#endif
