/* Where the ESP32-C3 has what ports/esp32/hardware.h declares. */
#include "ports/esp32c3/map.h"

pqb_esp_shared = ESP_SHARED;
pqb_esp_data_window = ESP_DATA_WINDOW;

pqb_esp_uart = 0x60000000;
pqb_esp_uart_state = 0x6000006C;
pqb_esp_spi1 = 0x60002000;
pqb_esp_spi0 = 0x60003000;
pqb_esp_gpio = 0x60004000;
pqb_esp_reset_control = 0x60008000;
pqb_esp_reset_note = ESP_RESET_NOTE;
pqb_esp_rtc_watchdog = 0x60008090;
pqb_esp_efuse = 0x60008800;
pqb_esp_io_mux = 0x60009000;
pqb_esp_timer_group = 0x6001F000;
pqb_esp_random = 0x600260B0;
pqb_esp_sha = 0x6003B000;
pqb_esp_adc = 0x60040000;
pqb_esp_usb = ESP_USB;

pqb_rom_reset_reason = 0x40000018;
pqb_rom_delay_us = 0x40000050;
pqb_rom_flash_erase_block = 0x40000124;
pqb_rom_flash_erase_sector = 0x40000128;
pqb_rom_flash_write = 0x4000012C;
pqb_rom_flash_read = 0x40000130;
pqb_rom_flash_configure = 0x40000134;
pqb_rom_cache_invalidate = 0x400004D8;
pqb_rom_cache_disable = 0x4000051C;
pqb_rom_cache_enable = 0x40000520;
pqb_rom_set_cpu_mhz = 0x40000588;
pqb_rom_sha_enable = 0x40000644;
pqb_rom_hmac_enable = 0x40000668;
pqb_rom_hmac_disable = 0x4000066C;
pqb_rom_hmac_calculate = 0x40000670;
pqb_rom_analogue_write = 0x40001960;
pqb_rom_flash_chip = 0x3FCDFFF0;
