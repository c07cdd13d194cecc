/* The resident monitor, which runs the application in U-mode. It is never interrupted, so nothing
 * changes between a check and its use. */
#ifndef PQB_FIRMWARE_MONITOR_MONITOR_H
#define PQB_FIRMWARE_MONITOR_MONITOR_H

#include "lib/attest/service.h"
#include "pqboot/monitor.h"

/* The PMP must be set already. */
_Noreturn void pqb_monitor_start(uintptr_t entry);

/* What the monitor needs of the program that links it: the services of the boot that has run,
 * behind these PMP registers. They may be NULL if no request is to be answered. */
pqb_service pqb_services_behind(const pqb_pmp_registers *pmp);

#endif
