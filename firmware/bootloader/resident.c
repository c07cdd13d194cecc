#include "firmware/bootloader/resident.h"

pqb_boot pqb_this_boot __attribute__((section(".noinit")));
pqb_work_area pqb_this_work __attribute__((section(".work")));

pqb_service pqb_services_behind(const pqb_pmp_registers *pmp) {
    /* Not an instruction: it tells the linker script where the boot stage's RAM ends. */
    __asm__(".globl __scratch_size\n.set __scratch_size, %0" : : "i"(sizeof(pqb_scratch)));
    return (pqb_service){.boot = &pqb_this_boot,
                         .work = &pqb_this_work.service,
                         .handoff = (pqb_handoff)pqb_this_boot.status.handoff,
                         .pmp = pmp,
                         .shown = &pqb_platform.shared->status,
                         .entropy = pqb_platform.entropy};
}
