#include "ports/esp32c6/chip.ld"
#include "ports/esp32/boot.ld"

EXTERN(esp32c6)
pqb_esp_this_chip = esp32c6;
