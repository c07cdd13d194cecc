/* The policy's place in a boot: its counters in retention RAM, its choice, and its account. */
#ifndef PQB_FIRMWARE_BOOTLOADER_BUDGET_H
#define PQB_FIRMWARE_BOOTLOADER_BUDGET_H

#include "firmware/bootloader/boot.h"

/* Takes the counters out of retention RAM. The boot is warm only if they are authentic. */
void pqb_budget_load(pqb_boot *boot);

/* Chooses and pays for this boot's re-check. The bundle is loaded, and an image admitted. */
pqb_mode pqb_budget_choose(pqb_boot *boot);

/* Pays for any admission, and puts the counters back. */
void pqb_budget_store(pqb_boot *boot);

#endif
