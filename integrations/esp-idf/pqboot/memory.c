/* Keeps ESP-IDF out of the bootloader's memory. */
#include "chip.h"
#include "esp_err.h"
#include "esp_sleep.h"
#include "heap_memory_layout.h"

void __wrap_bootloader_init_mem(void);

/* That function opens the APM and sets the PMP. The bootloader has set and locked both. */
void __wrap_bootloader_init_mem(void) {
}

/* For limits.ld. */
#define EXPORT(symbol, address) EXPORT_EXPANDED(symbol, address)
#define EXPORT_EXPANDED(symbol, address) __asm__(".globl " #symbol "\n.set " #symbol ", " #address)
EXPORT(pqb_idf_ram_end, PQB_IDF_RAM_END);
EXPORT(pqb_idf_kept_ram_end, PQB_IDF_KEPT_RAM_END);

/* ESP-IDF reserves the rest of RTC RAM itself. */
extern uint8_t _rtc_reserved_start[];
SOC_RESERVE_MEMORY_REGION(PQB_IDF_KEPT_RAM_END, (intptr_t)_rtc_reserved_start, pqb_kept_ram);

#if CONFIG_IDF_TARGET_ESP32C3
#include "ports/esp32c3/app_state_copy.h"

SOC_RESERVE_MEMORY_REGION(ESP_SHARED, ESP_SHARED + ESP_SHARED_SIZE, pqb_shared_pages);

/* This chip's shared pages lose power in deep sleep. */
__attribute__((constructor)) static void save_app_state_before_sleep(void) {
    ESP_ERROR_CHECK(esp_deep_sleep_register_hook(pqb_esp_save_app_state));
}
#endif
