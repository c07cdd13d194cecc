/* The loader, which the mask ROM puts in SRAM. A chip's chip.ld comes first. */
#define PROGRAM (ESP_KEY_RAM + ESP_LOADER_OFFSET)
#define PROGRAM_SIZE ESP_LOADER_SIZE
#define RAM_SIZE ESP_LOADER_RAM_SIZE
#include "ports/esp32/in_sram.ld"

pqb_program_begin = pqb_esp_catch_traps;
pqb_esp_stage_bytes = ESP_STAGE_RAM;
pqb_esp_stage_entry = ESP_STAGE_RAM + ESP_SRAM_CODE - ESP_SRAM;
pqb_esp_wake_stage_bytes = PROGRAM + ESP_LOADER_SIZE;
pqb_esp_wake_stage_entry = pqb_esp_wake_stage_bytes + ESP_SRAM_CODE - ESP_SRAM;
