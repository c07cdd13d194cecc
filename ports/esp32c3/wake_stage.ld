#include "ports/esp32c3/chip.ld"
#include "ports/esp32/wake_stage.ld"
