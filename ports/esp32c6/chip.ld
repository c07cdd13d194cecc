/* Where the ESP32-C6 has what ports/esp32/hardware.h declares. */
#include "ports/esp32c6/map.h"

esp_shared = ESP_SHARED;

esp_uart = 0x60000000;
esp_timer_group = 0x60008000;
esp_adc = 0x6000E000;
esp_sha = 0x60089000;
esp_io_mux = 0x60090000;
esp_efuse = 0x600B0800;
esp_reset_note = 0x600B1000;
esp_reset_control = 0x600B1034;
esp_rtc_watchdog = 0x600B1C00;
esp_random = 0x600B2808;

rom_reset_reason = 0x40000018;
rom_delay_us = 0x40000040;
rom_flash_erase_sector = 0x40000144;
rom_flash_write = 0x4000014C;
rom_flash_read = 0x40000150;
rom_flash_unlock = 0x40000154;
rom_flash_configure = 0x40000160;
rom_cache_invalidate = 0x4000064C;
rom_cache_disable = 0x40000690;
rom_cache_enable = 0x40000694;
rom_sha_enable = 0x40000774;
rom_hmac_enable = 0x40000798;
rom_hmac_disable = 0x4000079C;
rom_hmac_calculate = 0x400007A0;
rom_flash_chip = 0x4087FFEC;
