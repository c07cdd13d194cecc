/* No services, and none of their memory. */
#include "firmware/bootloader/faults.h"
#include "firmware/bootloader/resident.h"
#include "firmware/monitor/monitor.h"

pqb_boot pqb_this_boot __attribute__((section(".noinit")));
static pqb_scratch pqb_this_work __attribute__((section(".work")));

pqb_scratch *pqb_this_scratch(void) {
    return &pqb_this_work;
}

pqb_service pqb_services_behind(const pqb_pmp_registers *pmp) {
    (void)pmp;
    return pqb_boot_services(&pqb_this_boot);
}

/* The boot itself has heeded a threat report. Any other request is refused. */
void pqb_service_answer_mailbox(const pqb_service *service) {
    pqb_mailbox *mailbox = service->store->device->port->mailbox;
    if (*service->request_waits) {
        mailbox->result = PQB_ERR_SERVICE_REQUEST;
        mailbox->size = 0;
        mailbox->magic = PQB_MAILBOX_ANSWERED;
    }
}

/* With no evidence to report them in, faults are not counted. */
void pqb_faults_count(pqb_boot *boot) {
    (void)boot;
}

void pqb_faults_pause(const pqb_boot *boot) {
    (void)boot;
}
