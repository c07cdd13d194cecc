/* The loader, which the mask ROM puts in SRAM. A chip's chip.ld comes first. */
#define PROGRAM (ESP_STAGE_RAM + ESP_STAGE_SIZE)
#define PROGRAM_SIZE ESP_LOADER_SIZE
#include "ports/esp32/in_sram.ld"

pqb_esp_stage_bytes = ESP_STAGE_RAM;
pqb_esp_stage_entry = ESP_STAGE_RAM + ESP_SRAM_CODE - ESP_SRAM;
