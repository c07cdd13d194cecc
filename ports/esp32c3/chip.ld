/* Where the ESP32-C3 has what ports/esp32/hardware.h declares. */
#include "ports/esp32c3/map.h"

esp_shared = ESP_SHARED;

esp_uart = 0x60000000;
esp_reset_control = 0x60008000;
esp_reset_note = 0x60008050;
esp_rtc_watchdog = 0x60008090;
esp_efuse = 0x60008800;
esp_io_mux = 0x60009000;
esp_timer_group = 0x6001F000;
esp_random = 0x600260B0;
esp_sha = 0x6003B000;
esp_adc = 0x60040000;

rom_reset_reason = 0x40000018;
rom_delay_us = 0x40000050;
rom_flash_erase_sector = 0x40000128;
rom_flash_write = 0x4000012C;
rom_flash_read = 0x40000130;
rom_flash_configure = 0x40000134;
rom_flash_unlock = 0x40000140;
rom_cache_invalidate = 0x400004D8;
rom_cache_disable = 0x4000051C;
rom_cache_enable = 0x40000520;
rom_sha_enable = 0x40000644;
rom_hmac_enable = 0x40000668;
rom_hmac_disable = 0x4000066C;
rom_hmac_calculate = 0x40000670;
rom_analogue_write = 0x40001960;
rom_flash_chip = 0x3FCDFFF0;
