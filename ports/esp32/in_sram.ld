/* What the loader and the bootloader share. The including script defines PROGRAM and its size. */
esp_this_device = ESP_STAGE_RAM + ESP_STAGE_SIZE + ESP_LOADER_SIZE;
esp_hidden = ESP_HIDDEN;
esp_shelter = ESP_SHELTER;

MEMORY {
    CODE : ORIGIN = PROGRAM + ESP_SRAM_CODE - ESP_SRAM, LENGTH = PROGRAM_SIZE
    CONSTANTS : ORIGIN = PROGRAM, LENGTH = PROGRAM_SIZE
    RAM : ORIGIN = ESP_STAGE_RAM + ESP_STAGE_SIZE + ESP_LOADER_SIZE + ESP_SETTINGS_SIZE,
          LENGTH = ESP_BOOT_RAM_SIZE
}
ASSERT(ORIGIN(RAM) + LENGTH(RAM) <= ESP_ROM_RAM, "the bootloader overlaps the mask ROM's stack")
__stack_size = 7168; /* with room for the ROM's functions */

#include "ports/esp32/sections.ld"

pqb_program_begin = esp_catch_traps;
pqb_program_end = pqb_board_power_off;
