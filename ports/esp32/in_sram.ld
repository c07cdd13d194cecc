/* What the loader and its two stages share. The including script defines PROGRAM, its size, and
 * RAM_SIZE. */
#ifndef STACK_SIZE
#define STACK_SIZE ESP_STACK_SIZE
#define RETURNS_BELOW_PROGRAM 0
#endif

pqb_esp_this_device = ESP_STAGE_RAM + ESP_STAGE_SIZE;
pqb_esp_hidden = ESP_HIDDEN;
pqb_esp_key_ram = ESP_KEY_RAM;

MEMORY {
    CODE : ORIGIN = PROGRAM + ESP_SRAM_CODE - ESP_SRAM, LENGTH = PROGRAM_SIZE
    CONSTANTS : ORIGIN = PROGRAM, LENGTH = PROGRAM_SIZE
    RAM : ORIGIN = ESP_STAGE_RAM + ESP_STAGE_SIZE + ESP_SETTINGS_SIZE, LENGTH = RAM_SIZE
}
ASSERT(ORIGIN(RAM) + LENGTH(RAM) <= ESP_ROM_RAM, "the bootloader overlaps the mask ROM's stack")
__boot_ram_start = ORIGIN(RAM);
__boot_ram_end = ORIGIN(RAM) + LENGTH(RAM);
__returns_from = (ORIGIN(CODE) - RETURNS_BELOW_PROGRAM) & ~0xFFF;
__returns_below = ALIGN(ORIGIN(CODE) + LENGTH(CODE), 0x1000);

/* scripts/size allows this much stack for any call of the mask ROM. */
__rom_frame = 1024;
__stack_size = STACK_SIZE;

#include "ports/esp32/sections.ld"

pqb_program_trap = pqb_esp_fault;
pqb_program_end = pqb_esp_halt;
