/* Moving an image into the primary slot, so that any power cut can be resumed from. */
#ifndef PQB_CORE_MOVE_H
#define PQB_CORE_MOVE_H

#include "core/context.h"

/* Where a swap leaves the old image. */
static inline uint32_t pqb_backup_offset(const pqb_layout *layout) {
    return layout->secondary.offset - layout->spare_size;
}

/* Journals the state, then does what is left of its move. It fails only if the journal does. */
pqb_err pqb_move_finish(pqb_boot *boot);

#endif
