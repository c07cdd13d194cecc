/* Where the ESP32-C6 has what ports/esp32/hardware.h declares. */
#include "ports/esp32c6/map.h"

pqb_esp_shared = ESP_SHARED;
pqb_esp_data_window = ESP_DATA_WINDOW;

pqb_esp_uart = 0x60000000;
pqb_esp_uart_state = 0x60000070;
pqb_esp_spi0 = 0x60002000;
pqb_esp_spi1 = 0x60003000;
pqb_esp_timer_group = 0x60008000;
pqb_esp_adc = 0x6000E000;
pqb_esp_usb = ESP_USB;
pqb_esp_sha = 0x60089000;
pqb_esp_io_mux = 0x60090000;
pqb_esp_gpio = 0x60091000;
pqb_esp_efuse = 0x600B0800;
pqb_esp_reset_note = ESP_RESET_NOTE;
pqb_esp_reset_control = 0x600B1034;
pqb_esp_rtc_watchdog = 0x600B1C00;
pqb_esp_random = 0x600B2808;

pqb_rom_reset_reason = 0x40000018;
pqb_rom_delay_us = 0x40000040;
pqb_rom_set_cpu_mhz = 0x40000048;
pqb_rom_flash_erase_sector = 0x40000144;
pqb_rom_flash_erase_block = 0x40000148;
pqb_rom_flash_write = 0x4000014C;
pqb_rom_flash_read = 0x40000150;
pqb_rom_flash_configure = 0x40000160;
pqb_rom_flash_select_quad_pins = 0x40000168;
pqb_rom_flash_set_divider = 0x40000178;
pqb_rom_flash_set_mode = 0x4000017C;
pqb_rom_flash_set_dummy_cycles = 0x400001D0;
pqb_rom_cache_invalidate = 0x4000064C;
pqb_rom_cache_disable = 0x40000690;
pqb_rom_cache_enable = 0x40000694;
pqb_rom_sha_enable = 0x40000774;
pqb_rom_hmac_enable = 0x40000798;
pqb_rom_hmac_disable = 0x4000079C;
pqb_rom_hmac_calculate = 0x400007A0;
pqb_rom_flash_chip = 0x4087FFEC;
