/* The wake stage, which the loader calls on its own stack. A chip's chip.ld comes first. */
#define PROGRAM (ESP_KEY_RAM + ESP_LOADER_OFFSET + ESP_LOADER_SIZE)
#define PROGRAM_SIZE ESP_WAKE_STAGE_SIZE
#define RAM_SIZE (ESP_LOADER_RAM_SIZE + 0x80)
/* The loader's variables count as stack here, so that these lie beyond them. */
#define STACK_SIZE ESP_LOADER_RAM_SIZE
#define RETURNS_BELOW_PROGRAM ESP_LOADER_SIZE
#include "ports/esp32/in_sram.ld"

_start = pqb_esp_wake_stage_main;
ASSERT(_start == ORIGIN(CODE) && SIZEOF(.data) == 0, "the loader cannot start it")
