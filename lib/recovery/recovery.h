/* Serial recovery: a server for MCUmgr's SMP, through which a device takes an update. */
#ifndef PQB_LIB_RECOVERY_RECOVERY_H
#define PQB_LIB_RECOVERY_RECOVERY_H

#include "firmware/bootloader/context.h"
#include "lib/recovery/smp_serial.h"

/* Answers requests until one asks for a reset, or `read` fails; the board then resets. Call it
 * after pqb_boot_run, whatever that returned. Its buffers are in boot->room. */
void pqb_recovery_serve(pqb_boot *boot, const pqb_serial *serial);

#endif
