/* A boot from flash arms two watchdogs. One of them, the RTC's, later guards a trial. */
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

#define KEY 0x50D83AA1U
#define RTC_ENABLE 0x80000000U
#define RTC_FEED_NOW 0x80000000U

enum {
    RTC_CONFIG = 0x00,
    RTC_TIMEOUT = 0x04,
    RTC_FEED = 0x14,
    RTC_PROTECT = 0x18,
    RTC_PAUSE_IN_SLEEP = 1 << 9,
    RTC_LONGEST_PULSES = 077 << 13,
    RTC_RESET_CORE = 3 << 28, /* and not the RTC domain, so retention RAM stays */

    TIMER_CONFIG = 0x48,
    TIMER_PROTECT = 0x64,
    TIMER_FLASH_BOOT = 1 << 14,
    TIMER_UPDATE = 1 << 22,
};

static void write_rtc(uint32_t offset, uint32_t value) {
    ESP_REGISTER(pqb_esp_rtc_watchdog, RTC_PROTECT) = KEY;
    ESP_REGISTER(pqb_esp_rtc_watchdog, offset) = value;
    ESP_REGISTER(pqb_esp_rtc_watchdog, RTC_PROTECT) = 0;
}

void pqb_esp_watchdog_feed(void) {
    write_rtc(RTC_FEED, RTC_FEED_NOW);
}

void pqb_esp_watchdog_stop(void) {
    write_rtc(RTC_CONFIG, RTC_LONGEST_PULSES);
}

void pqb_esp_watchdog_start(uint32_t seconds) {
    /* With its fuse unburnt, the watchdog doubles the timeout that it is given. */
    const uint32_t per_second = pqb_esp_chip_slow_clock_hz() / 2;
    const uint32_t most = UINT32_MAX / per_second;
    write_rtc(RTC_TIMEOUT, (seconds < most ? seconds : most) * per_second);
    pqb_esp_watchdog_feed();
    write_rtc(RTC_CONFIG, RTC_ENABLE | RTC_RESET_CORE | RTC_LONGEST_PULSES | RTC_PAUSE_IN_SLEEP);
}

void pqb_esp_watchdogs_disarm(void) {
    pqb_esp_watchdog_stop();
    ESP_REGISTER(pqb_esp_timer_group, TIMER_PROTECT) = KEY;
    ESP_REGISTER(pqb_esp_timer_group, TIMER_CONFIG) &= ~(uint32_t)TIMER_FLASH_BOOT;
    ESP_REGISTER(pqb_esp_timer_group, TIMER_CONFIG) |= TIMER_UPDATE;
    ESP_REGISTER(pqb_esp_timer_group, TIMER_PROTECT) = 0;
    pqb_esp_chip_feed_super_watchdog();
}
