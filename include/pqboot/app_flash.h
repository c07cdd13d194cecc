/* The flash, for an RTOS's flash driver, and so for update code that was written for MCUboot.
 *
 * Offsets count from the start of the flash. A range has any length, and lies within one slot or
 * within the data partitions. Any other gives PQB_ERR_APP_USAGE and changes nothing. The calls work
 * alike under both hand-offs, and none of them faults. Call them from one thread at a time. */
#ifndef PQBOOT_APP_FLASH_H
#define PQBOOT_APP_FLASH_H

#include <stdbool.h>

#include "pqboot/language.h"
#include "pqboot/layout.h"
#include "pqboot/reason.h"

PQB_BEGIN_DECLS

/* The device's own layout, which may not be the board's default. */
const pqb_layout *pqb_app_flash_layout(void);

/* Copies bytes of a slot, or of the data partitions, to `out`. */
pqb_err pqb_app_flash_read(uint32_t offset, void *out, uint32_t size);

/* Writes whole write units, which must be erased, and reads them back. `data` may lie anywhere.
 *
 * Of the primary slot, only the trailer can change. Writing MCUboot's image_ok there does all that
 * pqb_app_confirm() does. In a boot that began on trial the secondary slot is locked, and a write
 * to it gives PQB_ERR_APP_ON_TRIAL. */
pqb_err pqb_app_flash_write(uint32_t offset, const void *data, uint32_t size);

/* Erases whole sectors, in the places that can be written.
 *
 * The secondary slot of an unconfirmed trial gives PQB_ERR_APP_ON_TRIAL. Once the trial is
 * confirmed, erasing any of that slot succeeds, and stands for all of it: the slot reads as erased
 * from then on, across resets, and is really erased before it next changes. */
pqb_err pqb_app_flash_erase(uint32_t offset, uint32_t size);

/* Whether this boot began on trial and has been confirmed, so that a restart would keep the image
 * and unlock the secondary slot. */
bool pqb_app_flash_awaits_restart(void);

PQB_END_DECLS

#endif
