#include "ports/esp32c3/chip.ld"
#include "ports/esp32/boot.ld"

EXTERN(esp32c3)
pqb_esp_this_chip = esp32c3;
