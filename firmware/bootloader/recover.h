/* Serial recovery on the port's line. A bootloader links recover.c or without/recovery.c. */
#ifndef PQB_FIRMWARE_BOOTLOADER_RECOVER_H
#define PQB_FIRMWARE_BOOTLOADER_RECOVER_H

#include "firmware/bootloader/boot.h"

bool pqb_can_recover(void);

/* Serves a client, and then resets. It returns at once if the board cannot recover. */
void pqb_recover(pqb_boot *boot);

#endif
