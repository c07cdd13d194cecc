/* A plain application, which runs from the primary slot after its image header. A chip's chip.ld
 * comes first. */

/* For a layout file, pass the linker --defsym=__slot_size=BYTES. */
__slot_size = DEFINED(__slot_size) ? __slot_size : ESP_SLOT_SIZE;
#define ROOM (__slot_size - ESP_SECTOR_SIZE - ESP_HEADER_SIZE)

MEMORY {
    FLASH : ORIGIN = ESP_WINDOW + ESP_PRIMARY + ESP_HEADER_SIZE, LENGTH = ROOM
    CONSTANTS : ORIGIN = ESP_DATA_WINDOW + ESP_PRIMARY + ESP_HEADER_SIZE, LENGTH = ROOM
    RAM : ORIGIN = ESP_SRAM, LENGTH = ESP_KEY_RAM - ESP_SRAM
}

/* Where RAM has another address for fetches, the application's PMP does not open that one. */
#if ESP_SRAM_CODE != ESP_SRAM
#define APP_RAM_CANNOT_RUN_CODE
#endif

#include "arch/riscv/app_sections.ld"

EXTERN(pqb_app_power_off)
pqb_program_end = pqb_app_power_off;
