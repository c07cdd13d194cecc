/* A full boot's part in wake programs: it ends the last ticket, pays for it, and issues the next.
 */
#ifndef PQB_FIRMWARE_BOOTLOADER_TICKETS_H
#define PQB_FIRMWARE_BOOTLOADER_TICKETS_H

#include "firmware/bootloader/boot.h"

/* Notes how much of the ticket was used, and wipes it. */
void pqb_tickets_end(pqb_boot *boot);

/* Charges that to the budget, before this boot's own allowance is added. */
void pqb_tickets_pay(pqb_boot *boot, const pqb_costs *costs);

/* Leaves a ticket, if the image has a wake program and the policy allows one. The boot has passed,
 * and its mailbox is answered. */
void pqb_tickets_issue(pqb_boot *boot);

#endif
