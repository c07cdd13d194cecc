/* The ESP32-C3's memory, as pqboot uses it. Plain numbers only. */
#ifndef PQB_ESP32C3_MAP_H
#define PQB_ESP32C3_MAP_H

#include "ports/esp32/map.h"

/* SRAM and the MMU's window each have one address for data and another for code. */
#define ESP_SRAM 0x3FC80000
#define ESP_SRAM_CODE 0x40380000
#define ESP_DATA_WINDOW 0x3C000000
#define ESP_MMU_ENTRIES 128

/* The shared pages do not fit in RTC RAM. Here they outlive a reset, but not deep sleep. */
#define ESP_KEY_RAM 0x3FCAC000
#define ESP_SHARED 0x3FCB9000
#define ESP_STAGE_RAM 0x3FCBC000
#define ESP_ROM_RAM 0x3FCDC710

/* RTC RAM. Its last kibibyte is left alone, since ESP-IDF keeps the time there. */
#define ESP_APP_STATE_COPY 0x50001300 /* see ports/esp32c3/app_state_copy.h */
#define ESP_HIDDEN 0x50001800

#define ESP_USB 0x60043000        /* the USB serial port's registers */
#define ESP_RESET_NOTE 0x60008050 /* see ports/esp32/reset_notes.h */

#endif
