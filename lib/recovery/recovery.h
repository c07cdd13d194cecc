/* Serial recovery: a server for MCUmgr's SMP, through which a device takes an update. */
#ifndef PQB_LIB_RECOVERY_RECOVERY_H
#define PQB_LIB_RECOVERY_RECOVERY_H

#include "lib/recovery/smp_serial.h"
#include "lib/update/updater.h"

/* Answers requests until one asks for a reset, or `read` fails; the board then resets. Call it
 * after a boot, whatever that returned. Its buffers are in the scratch. */
void pqb_recovery_serve(pqb_updater *updater, const pqb_serial *serial);

#endif
