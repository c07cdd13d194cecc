/* The ESP32-C3's part of rtos_guest.c, which includes it. */
#define ROM_DRAIN_UART ROM_CALL(0x84)
#define ROM_DISABLE_CACHE ROM_CALL(0x51C)

#include "tests/esp32/esp32c3.h"

enum {
    ROM_STACK_TOP = 0x3FCDE710,
    RESET_NOTE = RTC_CONTROL + 0x50,
    RTC_WATCHDOG = RTC_CONTROL + 0x90,
};

/* rtc_init frees the digital domain. esp_perip_clk_init closes the gates of the ADC and the
 * cryptographic blocks. */
static void start_up(void) {
    AT(RTC_CONTROL + 0x88) &= ~(1U << 20);
    AT(SYSTEM + 0x10) &= ~(1U << 28);
    AT(SYSTEM + 0x18) |= 1 << 28;
    AT(SYSTEM + 0x14) = 0;
    AT(SYSTEM + 0x1C) |= 0x3E;
}

static void use_crystal(void) {
    AT(SYSTEM + 0x58) = 0;
}

/* The timers, the flash controllers and UART0, then GDMA. */
static void reset_modules(void) {
    AT(SYSTEM + 0x18) |= 7;
    AT(SYSTEM + 0x18) = 0;
    AT(SYSTEM + 0x1C) |= 1 << 6;
    AT(SYSTEM + 0x1C) = 0;
}

static void sleep_deeply(uint32_t ticks) {
    AT(RTC_CONTROL + 0xC) |= 1U << 31;
    AT(RTC_CONTROL + 4) = AT(RTC_CONTROL + 0x10) + ticks;
    AT(RTC_CONTROL + 8) = 1 << 16;
    AT(RTC_CONTROL + 0x88) |= 1U << 31;
    AT(RTC_CONTROL + 0x3C) = 1 << (15 + 3);
    AT(RTC_CONTROL + 0x18) |= 1U << 31;
}
