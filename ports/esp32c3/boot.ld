#include "ports/esp32c3/chip.ld"
#include "ports/esp32/boot.ld"

EXTERN(esp32c3 esp32c3_memory_map)
pqb_esp_this_chip = esp32c3;
pqb_esp_memory_map = esp32c3_memory_map;
