/* Where a board runs wake programs: at the start of the application's RAM, in at most half of it.
 * C and linker scripts read this file. */
#ifndef PQB_ARCH_RISCV_WAKE_RAM_H
#define PQB_ARCH_RISCV_WAKE_RAM_H

#include "board_description.h"

#ifdef PQB_BOARD_ESPRESSIF_RAM
/* The path is a stage of the loader, which runs from RAM and has a memory map of its own. The
 * program takes the place of the bootloader, which such a wake does not load. */
#define PQB_WAKE_IN_LOADER 1
#define PQB_WAKE_RAM_SIZE PQB_BOARD_ESPRESSIF_STAGE_SIZE
#define PQB_WAKE_DATA_ADDRESS (PQB_BOARD_ESPRESSIF_SETTINGS - PQB_WAKE_RAM_SIZE)
#define PQB_WAKE_ADDRESS                                                                           \
    (PQB_WAKE_DATA_ADDRESS - PQB_BOARD_ESPRESSIF_RAM + PQB_BOARD_ESPRESSIF_RAM_CODE)
#else
#define PQB_WAKE_IN_LOADER 0
#define PQB_WAKE_ADDRESS PQB_BOARD_RAM_APPLICATION
#define PQB_WAKE_DATA_ADDRESS PQB_WAKE_ADDRESS /* of the same bytes, for loads and stores */
#define PQB_WAKE_RAM_SIZE (PQB_BOARD_RAM_SHARED - PQB_BOARD_RAM_APPLICATION)
#endif

#if PQB_WAKE_RAM_SIZE < 0x10000
#define PQB_WAKE_CAPACITY (PQB_WAKE_RAM_SIZE / 2)
#else
#define PQB_WAKE_CAPACITY 0x8000
#endif

#endif
