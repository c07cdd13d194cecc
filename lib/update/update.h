/* Updates: install, trial, then confirm or revert.
 *
 *   idle --admit--> installing --first start--> trial --image_ok--> idle
 *                                                 `--otherwise--> restoring --> idle */
#ifndef PQB_LIB_UPDATE_UPDATE_H
#define PQB_LIB_UPDATE_UPDATE_H

#include "firmware/bootloader/context.h"

/* Finishes a move that a reset interrupted. */
pqb_err pqb_update_resume(pqb_boot *boot);

/* Confirms, continues or reverts a trial. */
pqb_err pqb_update_judge_trial(pqb_boot *boot);

/* Installs, postpones or drops an update that the application asked for. */
pqb_err pqb_update_take_request(pqb_boot *boot);

/* Admits the file that is staged `at` a flash offset, and journals the start of its install, which
 * pqb_update_resume or the next boot finishes. The phase must be idle. */
pqb_err pqb_update_accept(pqb_boot *boot, uint32_t at);

/* Admits the primary slot's image where it lies, into the state. */
pqb_err pqb_update_admit_primary(pqb_boot *boot, pqb_image *image);

/* Replaces a primary image that may not run. If nothing can, it returns `reason`. */
pqb_err pqb_update_replace(pqb_boot *boot, pqb_err reason);

#endif
