/* Updates: install, trial, then confirm or revert.
 *
 *   idle --admit--> installing --first start--> trial --image_ok--> idle
 *                                                 `--otherwise--> restoring --> idle */
#ifndef PQB_LIB_UPDATE_UPDATE_H
#define PQB_LIB_UPDATE_UPDATE_H

#include "lib/update/updater.h"

/* Finishes a move that a reset interrupted. */
pqb_err pqb_update_resume(pqb_updater *updater);

/* Confirms, continues or reverts a trial. `wakes` counts the trial's wakes so far, and is NULL if
 * that count did not survive the reset. */
pqb_err pqb_update_judge_trial(pqb_updater *updater, pqb_cause cause, uint32_t *wakes);

/* Installs, postpones or drops an update that the application asked for. */
pqb_err pqb_update_take_request(pqb_updater *updater, uint32_t battery);

/* Admits the file that is staged `at` a flash offset, and journals the start of its install, which
 * pqb_update_resume or the next boot finishes. The phase must be idle. */
pqb_err pqb_update_accept(pqb_updater *updater, uint32_t at);

/* Admits the primary slot's image where it lies, into the state. */
pqb_err pqb_update_admit_primary(pqb_updater *updater, pqb_image *image);

/* Re-checks the primary slot's admitted image. */
pqb_err pqb_update_recheck_primary(pqb_updater *updater, pqb_mode mode, pqb_image *image);

/* Replaces a primary image that may not run. If nothing can, it returns `reason`. */
pqb_err pqb_update_replace(pqb_updater *updater, pqb_err reason);

/* The last change before a checked image starts. It begins the trial of one that was installed,
 * zeroing `wakes`, and commits. Outside a trial it retires all that is older. */
pqb_err pqb_update_before_start(pqb_updater *updater, uint32_t *wakes);

#endif
