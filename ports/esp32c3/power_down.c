/* Deep sleep on the ESP32-C3. Only the slow clock, the timer and RTC RAM keep their power. */
#include "ports/esp32/drivers.h"
#include "ports/esp32c3/app_state_copy.h"
#include "ports/esp32c3/registers.h"

enum {
    WOKEN_OR_REFUSED = 3,
    ALARM = 1 << 10,
};

static const esp_trim trims[] = {
    {ANALOGUE_REGULATORS, 13, 3, 2, 0}, /* neither is forced on */
    {ANALOGUE_REGULATORS, 5, 4, 0, 0},  /* their levels in sleep */
    {ANALOGUE_REGULATORS, 7, 4, 0, 0},
    {ANALOGUE_LOW_POWER, 0, 2, 2, 0},
};

static const esp_register_edit edits[] = {
    /* How long the PLL, the crystal and the fast oscillator get to settle; the shortest sleep. */
    ESP_FIELD(RTC_TIMER1, 31, 6, 20 << 18 | 100 << 8 | 20),
    ESP_FIELD(RTC_TIMER5, 15, 8, 2),
    /* After a reset the clocks, the regulators and every domain are forced on. */
    ESP_CLEAR(RTC_OPTIONS0, ESP_BIT(13) | ESP_BIT(11) | ESP_BIT(9) | ESP_BIT(7)),
    ESP_CLEAR(RTC_CLK_CONF, ESP_BIT(28) | ESP_BIT(26) | ESP_BIT(16)),
    {RTC_ANA_CONF, 0xDD000000 | ESP_BIT(18), ESP_BIT(23)},
    {RTC_CNTL, ESP_BIT(31) | ESP_BIT(29), ESP_BIT(28)},
    ESP_CLEAR(RTC_DIG_ISO, 0xAA800000 | ESP_BIT(14) | ESP_BIT(12)),
    ESP_CLEAR(RTC_DIG_PWC, ESP_BIT(22) | ESP_BIT(20) | ESP_BIT(18) | ESP_BIT(14) | ESP_BIT(12)),
    /* The digital domain, the radios, the bias and the flash go off. RTC RAM does not. */
    ESP_SET(RTC_DIG_PWC, ESP_BIT(31) | ESP_BIT(30) | ESP_BIT(27) | ESP_BIT(16) | ESP_BIT(4)),
    ESP_FIELD(RTC_BIAS_CONF, 25, 14, 1 << 2 | 1),
    ESP_FIELD(RTC_SDIO_CONF, 22, 21, 1),
    /* Only the timer wakes it, and nothing refuses the sleep. */
    ESP_FIELD(RTC_WAKEUP_STATE, 31, 15, 1 << 3),
    ESP_WRITE(RTC_SLP_REJECT_CONF, 0),
    ESP_SET(RTC_STORE4, 0x10001), /* the ROM is to print nothing */
};

static void set_alarm(uint64_t slow_ticks) {
    ESP_AT(RTC_TIME_UPDATE) |= ESP_BIT(31);
    const uint32_t low = ESP_AT(RTC_TIME_LOW0);
    const uint64_t alarm = ((uint64_t)ESP_AT(RTC_TIME_HIGH0) << 32 | low) + slow_ticks;
    const uint32_t high = (uint32_t)(alarm >> 32) & 0xFFFF;
    ESP_AT(RTC_SLP_TIMER0) = (uint32_t)alarm;
    ESP_AT(RTC_SLP_TIMER1) = high;
    ESP_AT(RTC_INT_CLR) = ALARM | WOKEN_OR_REFUSED;
    ESP_AT(RTC_SLP_TIMER1) = ESP_BIT(16) | high;
}

void pqb_esp_chip_sleep(uint64_t slow_ticks) {
    pqb_esp_save_app_state();
    (void)ESP_TRIM(trims);
    ESP_APPLY(edits);
    /* In the heat, the first revisions sleep reliably only with their reference at its full level.
     */
    if (pqb_esp_c3_revision() >= 3) {
        ESP_AT(RTC_BIAS_CONF) |= 15 << 18;
    }
    set_alarm(slow_ticks);
    ESP_AT(RTC_STATE0) |= ESP_BIT(31);
    while ((ESP_AT(RTC_INT_RAW) & WOKEN_OR_REFUSED) == 0) {
    }
}
