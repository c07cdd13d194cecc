/* What the Zephyr module and the NuttX support add to the application's library. */
#ifndef PQBOOT_RTOS_H
#define PQBOOT_RTOS_H

#include "pqboot/language.h"
#include "pqboot/link.h"
#include "pqboot/reason.h"

PQB_BEGIN_DECLS

/* The board's own link, which pqb_board_link() must not be used for under an RTOS: that one waits
 * by taking the core's interrupts for itself. This one polls, and calls `pause` in between, to let
 * other threads run. NULL if no link is fitted. */
const pqb_link *pqb_rtos_board_link(void (*pause)(void));

/* pqb_app_flash_write(), for a flash driver. The secondary slot stays locked until the boot after a
 * confirmation, and update code for MCUboot would never ask for that boot. So if only that is in
 * the way, this calls `announce` and restarts the device. With no `announce` it fails instead. */
pqb_err pqb_rtos_flash_write(uint32_t offset, const void *data, uint32_t size,
                             void (*announce)(void));

/* 0 for PQB_OK, or else a negated errno. */
int pqb_rtos_errno(pqb_err result);

/* A reason's name, such as "app-on-trial". */
const char *pqb_rtos_reason(pqb_err result);

/* NuttX only. Registers the slots as /dev/ota0 and /dev/ota1, or where MCUboot's settings name
 * them, and each data partition as /dev/NAME. Call it once, at start-up. 0, or a negated errno. */
int pqb_nuttx_register_flash(void);

PQB_END_DECLS

#endif
