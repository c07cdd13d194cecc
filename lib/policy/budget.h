/* The policy's place in a boot: its counters in retention RAM, its choice, and its account. */
#ifndef PQB_LIB_POLICY_BUDGET_H
#define PQB_LIB_POLICY_BUDGET_H

#include "firmware/bootloader/context.h"

/* Takes the counters out of retention RAM. The boot is warm only if they are authentic. */
void pqb_budget_load(pqb_boot *boot);

/* Chooses and pays for this boot's re-check. The bundle is loaded, and an image admitted. */
pqb_mode pqb_budget_choose(pqb_boot *boot);

/* Pays for any admission, and puts the counters back. */
void pqb_budget_store(pqb_boot *boot);

/* The higher of the board's level and the stored one. */
pqb_threat pqb_threat_now(const pqb_boot *boot);

/* Puts the threat levels and the last failure in a status. */
void pqb_show_state(const pqb_boot *boot, pqb_status *status);

#endif
