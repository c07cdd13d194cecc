/* The ESP32-C6's part of rtos_guest.c, which includes it. */
#define ROM_DRAIN_UART ROM_CALL(0x78)
#define ROM_DISABLE_CACHE ROM_CALL(0x690)

#include "tests/esp32/esp32c6.h"

enum {
    ROM_STACK_TOP = 0x4087E610,
    RESET_NOTE = LP_AON,
    RTC_WATCHDOG = 0x600B1C00,
};

/* pmu_init writes the regulator over the analogue bus, and frees the power domains.
 * esp_perip_clk_init then closes the gates of the timer group, the ADC, GDMA and the RNG. */
static void start_up(void) {
    AT(MODEM_LPCON + 0x18) |= 1 << 2;
    AT(ANALOGUE_BUS + 4) = 1 << 24 | 0x80 << 16 | 7 << 8 | 0x6D;
    while ((AT(ANALOGUE_BUS + 4) & 1 << 25) != 0) {
    }
    AT(MODEM_LPCON + 0x18) = 0;
    AT(PMU + 0xF4) = 0;
    AT(PMU + 0xFC) = 0;
    AT(PCR + 0x3C) = 0;
    AT(PCR + 0x80) = 0xA;
    AT(PCR + 0xBC) = 0;
    AT(PCR + 0xCC) = 2;
    AT(PCR + 0xE0) = 2;
    AT(PCR + 0xE4) = 2;
    AT(LP_PERI) &= ~(1U << 24);
}

static void use_crystal(void) {
    AT(PCR + 0x110) &= ~(3U << 16);
}

/* The flash controllers, UART0, GDMA and REGDMA. */
static void reset_modules(void) {
    static const uint8_t modules[] = {0x18, 0x00, 0xBC, 0xF4};
    for (unsigned i = 0; i < sizeof modules; i++) {
        AT(PCR + modules[i]) |= 2;
        AT(PCR + modules[i]) &= ~2U;
    }
}

static void sleep_deeply(uint32_t ticks) {
    AT(LP_TIMER + 0x10) = 1 << 28;
    AT(LP_TIMER) = AT(LP_TIMER + 0x14) + ticks;
    AT(LP_TIMER + 4) = 1U << 31;
    AT(PMU + 0x68) = 0xEFA00000; /* every digital domain goes off */
    AT(LP_AON + 0x24) |= 1;
    AT(PMU + 0x128) = 1 << 4;
    AT(PMU + 0x120) = 1U << 31;
}
