#include "ports/esp32/drivers.h"

enum {
    /* So that the alarm is still ahead when the chip has powered down. */
    LEAST_MILLISECONDS = 2
};

void pqb_esp_sleep(void) {
    __asm__ volatile("csrci mstatus, 8" : : : "memory");
    const uint32_t asked = pqb_esp_shared.sleep_milliseconds;
    const uint32_t milliseconds = asked > LEAST_MILLISECONDS ? asked : LEAST_MILLISECONDS;
    const uint32_t hz = pqb_esp_chip_slow_clock_hz();
    if (pqb_esp_shared.board == ESP_AFTER_BUILD_0) {
        pqb_esp_uart_drain();
        pqb_esp_chip_reset_clocks();
        pqb_esp_chip_sleep((uint64_t)(milliseconds / 1000) * hz + milliseconds % 1000 * hz / 1000);
    }
    pqb_esp_wake();
}
