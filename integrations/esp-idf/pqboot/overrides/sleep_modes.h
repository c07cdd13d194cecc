/* Comes before ESP-IDF's sleep_modes.c. The mask ROM would run a wake stub before any bootloader,
 * with the PMP open, so the registers that name one are locked. */
#include "esp_rom_caps.h"

#undef ESP_ROM_SUPPORT_DEEP_SLEEP_WAKEUP_STUB
#define ESP_ROM_SUPPORT_DEEP_SLEEP_WAKEUP_STUB 0
