#include "services/service.h"

#include "core/budget.h"

static pqb_err report_threat(pqb_boot *boot, uint32_t level) {
    pqb_raise_threat(boot, level);
    return pqb_commit(boot);
}

static void show_threat(const pqb_boot *boot, pqb_status *status) {
    status->threat = (uint8_t)pqb_threat_now(boot);
    status->stored_threat = boot->state.threat;
}

pqb_err pqb_service_answer(const pqb_service *service, pqb_call *call) {
    pqb_boot *boot = service->boot;
    const pqb_err result = call->request == PQB_REQUEST_REPORT_THREAT
                               ? report_threat(boot, call->argument)
                               : PQB_ERR_SERVICE_REQUEST;
    call->size = 0;
    show_threat(boot, &boot->status);
    if (service->shown != NULL) {
        show_threat(boot, service->shown);
    }
    return result;
}

void pqb_service_answer_mailbox(const pqb_service *service) {
    pqb_boot *boot = service->boot;
    pqb_mailbox *mailbox = boot->port->mailbox;
    if (!boot->request_waits) {
        return;
    }
    boot->request_waits = false;
    pqb_call call = {mailbox->request, mailbox->argument, mailbox->data, mailbox->size,
                     sizeof mailbox->data};
    mailbox->result = pqb_service_answer(service, &call);
    mailbox->size = call.size;
    /* Last, so that a reset leaves the whole answer or none. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    mailbox->magic = PQB_MAILBOX_ANSWERED;
}
