/* The ESP32-C3's oscillators, and the bus to its analogue parts. */
#include "ports/esp32/drivers.h"
#include "ports/esp32c3/registers.h"

bool pqb_esp_chip_trim(const esp_trim *trims, uint32_t count) {
    for (const esp_trim *trim = trims; trim < trims + count; trim++) {
        pqb_rom_analogue_write(trim->block, 0, trim->number, trim->top_bit, trim->low_bit,
                               trim->value);
    }
    return true;
}

void pqb_esp_chip_reset_clocks(void) {
    static const esp_register_edit edits[] = {
        ESP_FIELD(SYSTEM_SYSCLK_CONF, 9, 0, 0), /* the whole 40 MHz */
        ESP_FIELD(SYSTEM_SYSCLK_CONF, 11, 10, 0),
        /* The RC oscillators. The fast one drives the RTC domain, since sleep stops the crystal. */
        ESP_FIELD(RTC_CNTL, 21, 14, 255),
        ESP_FIELD(RTC_CLK_CONF, 24, 17, 100),
        ESP_CLEAR(RTC_CLK_CONF, ESP_BIT(6) | ESP_BIT(3)),
        ESP_FIELD(RTC_CLK_CONF, 14, 12, 0),
        ESP_SET(RTC_CLK_CONF, ESP_BIT(3)),
        ESP_SET(RTC_CLK_CONF, ESP_BIT(29)),
        /* Of the analogue blocks only the PLL stays on the bus, for an application to start. */
        ESP_FIELD(ANA_CONFIG, 17, 8, 0x1FF),
    };
    ESP_APPLY(edits);
    pqb_rom_set_cpu_mhz(40);
}

/* An ESP-IDF application may have chosen a crystal or the fast oscillator, and that stays. */
uint32_t pqb_esp_chip_slow_clock_hz(void) {
    const uint32_t source = ESP_AT(RTC_CLK_CONF) >> 30;
    return source == 0 ? 136000 : source == 1 ? 32768 : 17500000 / 256;
}
