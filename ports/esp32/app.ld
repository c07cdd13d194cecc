/* A plain application, which runs from the primary slot after its image header. A chip's chip.ld
 * comes first. */
#define ROOM (ESP_SLOT_SIZE - ESP_SECTOR_SIZE - ESP_HEADER_SIZE)

MEMORY {
    CODE : ORIGIN = ESP_WINDOW + ESP_PRIMARY + ESP_HEADER_SIZE, LENGTH = ROOM
    CONSTANTS : ORIGIN = ESP_DATA_WINDOW + ESP_PRIMARY + ESP_HEADER_SIZE, LENGTH = ROOM
    RAM : ORIGIN = ESP_SRAM, LENGTH = ESP_SHELTER - ESP_SRAM
}
__stack_size = 16384;

#include "ports/esp32/sections.ld"

EXTERN(pqb_app_power_off)
pqb_program_end = pqb_app_power_off;
