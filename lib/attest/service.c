#include "lib/attest/service.h"

#include "lib/attest/checkin.h"
#include "lib/attest/evidence.h"
#include "lib/attest/seed.h"
#include "lib/attest/short.h"
#include "lib/crypto/bytes.h"
#include "lib/store/retention.h"

typedef struct {
    uint32_t request;
    uint32_t least_input;
    uint32_t most_input;
    uint32_t most_answer;
    pqb_err (*answer)(pqb_job *job);
} handler;

static const handler handlers[] = {
    {PQB_REQUEST_EVIDENCE, PQB_NONCE_MIN, PQB_NONCE_MAX, PQB_EVIDENCE_MAX, pqb_evidence_answer},
    {PQB_REQUEST_CHECKIN_SEAL, PQB_CHECKIN_NONCE_SIZE, PQB_CHECKIN_NONCE_SIZE, PQB_CHECKIN_SIZE,
     pqb_checkin_request},
    {PQB_REQUEST_CHECKIN_OPEN, PQB_RESPONSE_SIZE, PQB_RESPONSE_SIZE, sizeof(pqb_offer),
     pqb_checkin_take_response},
    {PQB_REQUEST_SEED, 0, 0, PQB_SEED_SIZE, pqb_seed_answer},
};
_Static_assert((int)PQB_CHECKIN_SIZE <= (int)PQB_MAILBOX_CAPACITY, "it must hold any answer");

/* NULL unless the request is known, and its input and any answer have room. */
static const handler *find_handler(const pqb_call *call) {
    for (size_t i = 0; i < sizeof handlers / sizeof handlers[0]; i++) {
        const handler *each = &handlers[i];
        if (each->request == call->request && call->size >= each->least_input &&
            call->size <= pqb_min(each->most_input, call->capacity) &&
            call->capacity >= each->most_answer) {
            return each;
        }
    }
    return NULL;
}

static pqb_err dispatch(const pqb_service *service, pqb_call *call) {
    if (call->request == PQB_REQUEST_REPORT_THREAT) {
        pqb_store_raise_threat(service->store, call->argument);
        call->size = 0;
        return pqb_store_commit(service->store);
    }
    /* It needs no job, whose wiping alone would add a tenth to its cost. */
    if (call->request == PQB_REQUEST_CHECKIN_SHORT && call->argument <= PQB_SHORT_NOW) {
        call->size = 0;
        return pqb_short_serve(service, (pqb_short_need)call->argument);
    }
    const handler *found = find_handler(call);
    if (found == NULL) {
        call->size = 0;
        return PQB_ERR_SERVICE_REQUEST;
    }
    pqb_job *job = (pqb_job *)service->work;
    job->service = service;
    job->store = service->store;
    job->device = service->store->device;
    job->argument = call->argument;
    job->input_size = call->size;
    pqb_copy(job->input, call->buffer, job->input_size);
    const pqb_err result = found->answer(job);
    call->size = result == PQB_OK ? job->answer_size : 0;
    pqb_copy(call->buffer, job->answer, call->size);
    pqb_wipe(job, sizeof *job);
    return result;
}

pqb_err pqb_service_answer(const pqb_service *service, pqb_call *call) {
    if (service->store->device->port->shared->fault.cleared == PQB_FAULT_NOTE_MAGIC) {
        pqb_fill(&service->status->faults, 0, sizeof service->status->faults);
    }
    const pqb_err result = dispatch(service, call);
    service->status->failure = service->store->failure;
    pqb_store_show(service->store, service->inputs->threat, service->status);
    /* A ticket would miss a record that passed over a worn sector. */
    if (service->status->threat != PQB_THREAT_LOW) {
        pqb_retention_wipe(service->store->device, PQB_RETAINED_TICKET);
    }
    if (service->shown != NULL) {
        pqb_store_show(service->store, service->inputs->threat, service->shown);
    }
    return result;
}

void pqb_service_answer_mailbox(const pqb_service *service) {
    pqb_mailbox *mailbox = service->store->device->port->mailbox;
    pqb_call slot = {.request = PQB_REQUEST_CHECKIN_SHORT,
                     .argument = service->handoff == PQB_HANDOFF_LOCKED ? PQB_SHORT_AHEAD
                                                                        : PQB_SHORT_ORDER_ONLY};
    /* An order that could not be stored is given again, since the next request shows that. */
    (void)pqb_service_answer(service, &slot);
    if (!*service->request_waits) {
        return;
    }
    *service->request_waits = false;
    pqb_call call = {mailbox->request, mailbox->argument, mailbox->data, mailbox->size,
                     sizeof mailbox->data};
    mailbox->result = pqb_service_answer(service, &call);
    mailbox->size = call.size;
    /* Last, so that a reset leaves the whole answer or none. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    mailbox->magic = PQB_MAILBOX_ANSWERED;
}
