/* Moving an image into the primary slot, so that any power cut can be resumed from. */
#ifndef PQB_LIB_UPDATE_MOVE_H
#define PQB_LIB_UPDATE_MOVE_H

#include "lib/update/updater.h"

/* Where a swap leaves the old image. */
static inline uint32_t pqb_backup_offset(const pqb_layout *layout) {
    return layout->secondary.offset - layout->spare_size;
}

/* Journals the state, then does what is left of its move. It fails only if the journal does. */
pqb_err pqb_move_finish(pqb_updater *updater);

/* The whole primary slot is executable, so this erases what an image of `old_size` left past the
 * end of one of `size`. If the old size is not known it is 0, and the whole slot is searched. It
 * also clears the port's `load` RAM, so a check of the image must follow. */
void pqb_move_clear_rest(pqb_store *store, uint32_t size, uint32_t old_size);

#endif
