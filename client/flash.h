#ifndef PQB_CLIENT_FLASH_H
#define PQB_CLIENT_FLASH_H

#include "core/storage.h"

/* The flash, through the board's driver or the monitor. The monitor moves at most
 * PQB_MAX_WRITE_UNIT bytes at once. */
const pqb_storage *pqb_app_storage(void);

#endif
