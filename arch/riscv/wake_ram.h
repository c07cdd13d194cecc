/* Where a board runs wake programs: at the start of the application's RAM, in at most half of it.
 * C and linker scripts read this file. */
#ifndef PQB_ARCH_RISCV_WAKE_RAM_H
#define PQB_ARCH_RISCV_WAKE_RAM_H

#include "board_description.h"

#define PQB_WAKE_ADDRESS PQB_BOARD_RAM_APPLICATION
#define PQB_WAKE_DATA_ADDRESS PQB_WAKE_ADDRESS /* of the same bytes, for loads and stores */
#define PQB_WAKE_RAM_SIZE (PQB_BOARD_RAM_SHARED - PQB_BOARD_RAM_APPLICATION)

#if PQB_WAKE_RAM_SIZE < 0x10000
#define PQB_WAKE_CAPACITY (PQB_WAKE_RAM_SIZE / 2)
#else
#define PQB_WAKE_CAPACITY 0x8000
#endif

#endif
