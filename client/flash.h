#ifndef PQB_CLIENT_FLASH_H
#define PQB_CLIENT_FLASH_H

#include "lib/format/storage.h"
#include "pqboot/app_board.h"

/* The flash, through the board's driver or the monitor. The monitor moves at most
 * PQB_MAX_WRITE_UNIT bytes at once. */
const pqb_storage *pqb_app_storage(void);

/* Whether the secondary slot counts as erased, though it is not yet. */
static inline bool pqb_erase_is_owed(void) {
    return pqb_mark_is_set(pqb_app_storage(), pqb_board.flash.layout->primary, PQB_MARK_ERASE_OWED);
}

#endif
