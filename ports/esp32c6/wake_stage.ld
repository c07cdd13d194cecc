#include "ports/esp32c6/chip.ld"
#include "ports/esp32/wake_stage.ld"
