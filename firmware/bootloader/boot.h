/* One boot, from reset until a port may hand off. */
#ifndef PQB_FIRMWARE_BOOTLOADER_BOOT_H
#define PQB_FIRMWARE_BOOTLOADER_BOOT_H

#include "firmware/bootloader/context.h"

/* PQB_OK means that the image in the primary slot may be started at boot->entry, under a watchdog
 * and with the secondary slot write-protected if boot->status.trial. Anything else is the reason
 * why nothing may. Either way boot->status and boot->meter tell what was done. As a guard against
 * glitches, the caller also makes sure that boot->cleared is PQB_VALID before it starts the image.
 */
pqb_err pqb_boot_run(pqb_boot *boot, pqb_scratch *room, const pqb_port *port,
                     const pqb_inputs *inputs);

/* Called before `shared` gets the new status, so that one image leaves nothing for the next: no
 * planted seed, and no answer that it did not ask for. */
void pqb_boot_forget_other_image(const pqb_boot *boot, pqb_shared *shared);

#endif
