/* An application runs from the primary slot, after its header. A layout file sets __slot_size. */
#include "board_description.h"

__slot_size = DEFINED(__slot_size) ? __slot_size : PQB_BOARD_LAYOUT_SLOT_SIZE;
MEMORY {
    FLASH (rx) : ORIGIN = PQB_BOARD_FLASH_ADDRESS + PQB_BOARD_LAYOUT_PRIMARY + PQB_BOARD_HEADER_SIZE,
                 LENGTH = __slot_size - PQB_BOARD_LAYOUT_TRAILER_SIZE - PQB_BOARD_HEADER_SIZE
    RAM (rwx) : ORIGIN = PQB_BOARD_RAM_APPLICATION,
                LENGTH = PQB_BOARD_RAM_SHARED - PQB_BOARD_RAM_APPLICATION
}
REGION_ALIAS("CONSTANTS", FLASH);

#include "arch/riscv/app_sections.ld"
