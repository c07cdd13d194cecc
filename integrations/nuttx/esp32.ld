/* The addresses that the port's drivers need, and the memory that NuttX must keep out of. */
#include <nuttx/config.h>

#ifdef CONFIG_ESPRESSIF_ESP32C3
#include "ports/esp32c3/chip.ld"
ASSERT(_ebss + CONFIG_IDLETHREAD_STACKSIZE < ESP_SHARED, "pqboot: the data reaches the shared pages")
#define KEPT_RAM_END ESP_APP_STATE_COPY
#else
#include "ports/esp32c6/chip.ld"
#define KEPT_RAM_END ESP_SHARED
#endif

ASSERT(ADDR(.rtc.data) + SIZEOF(.rtc.data) <= KEPT_RAM_END,
       "pqboot: the RTC data reaches the bootloader's part of that RAM")
