/* The ESP32-C6's memory, as pqboot uses it. Plain numbers only. */
#ifndef PQB_ESP32C6_MAP_H
#define PQB_ESP32C6_MAP_H

#include "ports/esp32/map.h"

/* Code and data have the same addresses. */
#define ESP_SRAM 0x40800000
#define ESP_SRAM_CODE ESP_SRAM
#define ESP_DATA_WINDOW ESP_WINDOW
#define ESP_MMU_ENTRIES 256

#define ESP_KEY_RAM 0x4084F000
#define ESP_STAGE_RAM 0x4085C000
#define ESP_ROM_RAM 0x4087C610
#define ESP_SRAM_END 0x40880000

/* LP RAM. The bootloader writes nothing after the hidden page, since ESP-IDF keeps the time there.
 */
#define ESP_SHARED 0x50001000
#define ESP_HIDDEN 0x50003800
/* In its low-speed mode, LP RAM is here too. */
#define ESP_RTC_RAM_ALIAS 0x70000000

#define ESP_USB 0x6000F000        /* the USB serial port's registers */
#define ESP_RESET_NOTE 0x600B1000 /* see ports/esp32/reset_notes.h */

#endif
