/* What the memory maps of the ESP32 chips share. C and the linker scripts read this file, so it
 * holds plain numbers only. A chip's own map.h includes it, and boot.ld compares both with
 * board.ini. */
#ifndef PQB_ESP32_MAP_H
#define PQB_ESP32_MAP_H

/* Flash. The slots start where MCUboot's Espressif port has them, and a layout file may rearrange
 * all from the primary slot's start to ESP_STAGE. From 0x8000 to the primary slot, and
 * after the journal, it is the application's. */
#define ESP_FLASH_SIZE 0x400000
#define ESP_SECTOR_SIZE 0x1000
#define ESP_BLOCK_SIZE 0x10000
#define ESP_PRIMARY 0x20000
#define ESP_SLOT_SIZE 0x1B0000
#define ESP_STAGE 0x390000 /* the bootloader proper */
#define ESP_HEADER_SIZE 0x200

/* Where the MMU shows flash as code. */
#define ESP_WINDOW 0x42000000

/* The bootloader's SRAM, upward from a chip's ESP_STAGE_RAM: the stage's code, the settings, then
 * the stack and data. A chip's ESP_KEY_RAM lies below them. The loader and then the wake stage
 * borrow the key RAM, and a wake program the stage's place. So all that they copy goes to higher
 * addresses than their code, which a copy that a glitch lets run on never reaches. */
#define ESP_KEY_RAM_SIZE 0xD000
#define ESP_STAGE_SIZE 0x16E00
#define ESP_SETTINGS_SIZE 0x200
#define ESP_BOOT_RAM_SIZE 0x9000
#define ESP_STACK_SIZE 4224
#define ESP_LOADER_RAM_SIZE 0x1180
#define ESP_LOADER_OFFSET 0x1000 /* in the key RAM */
#define ESP_LOADER_SIZE 0x2000
#define ESP_WAKE_STAGE_SIZE 0x4000
#define ESP_ROM_STACK_SIZE 0x2000 /* upward from a chip's ESP_ROM_RAM */

#define ESP_RTC_RAM 0x50000000 /* LP or RTC RAM, which outlives deep sleep */
#define ESP_SHARED_SIZE 0x2800
#define ESP_HIDDEN_SIZE 0x400

#endif
