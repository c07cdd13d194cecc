/* An application's whole linker script, from the board's description. It runs after its image header,
 * in the primary slot or in the bootloader's copy of that. */
#include "board_description.h"

#ifndef PQB_BOARD_RAM_APPLICATION
#error "board.ini needs a [ram] section, or the port its own linker scripts"
#endif

#if PQB_BOARD_LOAD_ADDRESS != 0
#define IMAGE PQB_BOARD_LOAD_ADDRESS
#else
#define IMAGE (PQB_BOARD_FLASH_ADDRESS + PQB_BOARD_LAYOUT_PRIMARY)
#endif

/* For a layout file, pass the linker --defsym=__slot_size=BYTES. */
__slot_size = DEFINED(__slot_size) ? __slot_size : PQB_BOARD_LAYOUT_SLOT_SIZE;

MEMORY {
    FLASH (rx) : ORIGIN = IMAGE + PQB_BOARD_HEADER_SIZE,
                 LENGTH = __slot_size - PQB_BOARD_LAYOUT_TRAILER_SIZE - PQB_BOARD_HEADER_SIZE
    RAM (rwx) : ORIGIN = PQB_BOARD_RAM_APPLICATION,
                LENGTH = PQB_BOARD_RAM_SHARED - PQB_BOARD_RAM_APPLICATION
}
REGION_ALIAS("CONSTANTS", FLASH);

#include "arch/riscv/app_sections.ld"
