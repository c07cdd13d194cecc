/* What the loader and the bootloader share. The including script defines PROGRAM and its size. */
pqb_esp_this_device = ESP_STAGE_RAM + ESP_STAGE_SIZE + ESP_LOADER_SIZE;
pqb_esp_hidden = ESP_HIDDEN;
pqb_esp_key_ram = ESP_KEY_RAM;

MEMORY {
    CODE : ORIGIN = PROGRAM + ESP_SRAM_CODE - ESP_SRAM, LENGTH = PROGRAM_SIZE
    CONSTANTS : ORIGIN = PROGRAM, LENGTH = PROGRAM_SIZE
    RAM : ORIGIN = ESP_STAGE_RAM + ESP_STAGE_SIZE + ESP_LOADER_SIZE + ESP_SETTINGS_SIZE,
          LENGTH = ESP_BOOT_RAM_SIZE
}
ASSERT(ORIGIN(RAM) + LENGTH(RAM) <= ESP_ROM_RAM, "the bootloader overlaps the mask ROM's stack")
__returns_from = ORIGIN(CODE) & ~0xFFF;
__returns_below = ALIGN(ORIGIN(CODE) + LENGTH(CODE), 0x1000);

/* scripts/size allows this much stack for any call of the mask ROM. */
__rom_frame = 1024;
__stack_size = 4224;

#include "ports/esp32/sections.ld"

pqb_program_begin = pqb_esp_catch_traps;
pqb_program_trap = pqb_esp_fault;
pqb_program_end = pqb_esp_halt;
