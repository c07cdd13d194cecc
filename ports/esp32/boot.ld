/* The bootloader proper, which runs from SRAM. A chip's chip.ld comes first. */
#define PROGRAM ESP_STAGE_RAM
#define PROGRAM_SIZE ESP_STAGE_SIZE
#include "ports/esp32/in_sram.ld"

pqb_esp_rom_stack_top = ESP_ROM_RAM + ESP_ROM_STACK_SIZE;

__boot_ram_start = ORIGIN(RAM);
__boot_ram_end = ORIGIN(RAM) + LENGTH(RAM);
