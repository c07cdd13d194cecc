#include "firmware/bootloader/resident.h"

pqb_boot pqb_this_boot __attribute__((section(".noinit")));
pqb_work_area pqb_this_work __attribute__((section(".work")));

pqb_service pqb_services_behind(const pqb_pmp_registers *pmp) {
    /* Not an instruction: it tells the linker script where the boot stage's RAM ends. */
    __asm__(".globl __scratch_size\n.set __scratch_size, %0" : : "i"(sizeof(pqb_scratch)));
    pqb_service service = pqb_boot_services(&pqb_this_boot);
    service.work = &pqb_this_work.service;
    service.handoff = (pqb_handoff)pqb_this_boot.status.handoff;
    service.pmp = pmp;
    service.shown = &pqb_platform.shared->status;
    service.entropy = pqb_platform.entropy;
    return service;
}
