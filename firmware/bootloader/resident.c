#include "firmware/bootloader/resident.h"

#include "firmware/monitor/monitor.h"

pqb_boot pqb_this_boot __attribute__((section(".noinit")));

/* Only `scratch` counts towards the boot stage's RAM. */
static union {
    pqb_scratch scratch;
    pqb_service_work service;
} pqb_this_work __attribute__((section(".work")));

pqb_scratch *pqb_this_scratch(void) {
    return &pqb_this_work.scratch;
}

pqb_service pqb_services_behind(const pqb_pmp_registers *pmp) {
    pqb_service service = pqb_boot_services(&pqb_this_boot);
    service.work = &pqb_this_work.service;
    service.handoff = (pqb_handoff)pqb_this_boot.status.handoff;
    service.pmp = pmp;
    service.shown = &pqb_this_port.shared->status;
    service.entropy = pqb_this_port.entropy;
    return service;
}
