/* Deep sleep on the ESP32-C6. The power unit steps by itself between the states described here. */
#include "ports/esp32/drivers.h"
#include "ports/esp32c6/registers.h"

/* Microseconds, in cycles of the RTC domain's two clocks. */
#define FAST(microseconds) (20 * (microseconds))
#define SLOW(microseconds) (136 * (microseconds) / 1000)

#define UNFORCE(address) ESP_FIELD(address, 5, 0, 0)

/* After a wake: the crystal, the PLL and the bias are on, and no clock is gated. */
static const esp_register_edit awake[] = {
    ESP_WRITE(PMU_HP_ACTIVE + HP_DIG_POWER, 0),
    ESP_WRITE(PMU_HP_ACTIVE + HP_ICG_FUNC, UINT32_MAX),
    ESP_WRITE(PMU_HP_ACTIVE + HP_ICG_APB, UINT32_MAX),
    ESP_WRITE(PMU_HP_ACTIVE + HP_SYS_CNTL, 0),
    ESP_WRITE(PMU_HP_ACTIVE + HP_CK_POWER, 7U << 28),
    ESP_WRITE(PMU_HP_ACTIVE + HP_BIAS, ESP_BIT(25)),
    ESP_WRITE(PMU_HP_ACTIVE + HP_BACKUP, 2 << 6 | 2 << 4), /* REGDMA restores nothing */
    ESP_WRITE(PMU_HP_ACTIVE + HP_SYSCLK, ESP_BIT(27)),
    ESP_FIELD(PMU_HP_ACTIVE + HP_REGULATOR0, 26, 16, 1 << 2),
    ESP_WRITE(PMU_HP_ACTIVE + HP_XTAL, ESP_BIT(31)),
    ESP_FIELD(PMU_LP_ACTIVE + LP_REGULATOR0, 26, 21, 1 << 1),
    ESP_WRITE(PMU_LP_ACTIVE + LP_DIG_POWER, 0),
};

/* Asleep: only the slow clock, the timer and LP RAM have power. The flash has none. */
static const esp_register_edit asleep[] = {
    ESP_WRITE(PMU_HP_SLEEP + HP_DIG_POWER, 7U << 29 | ESP_BIT(27) | ESP_BIT(21)),
    ESP_WRITE(PMU_HP_SLEEP + HP_ICG_FUNC, 0),
    ESP_WRITE(PMU_HP_SLEEP + HP_ICG_APB, 0),
    ESP_WRITE(PMU_HP_SLEEP + HP_ICG_MODEM, 0),
    ESP_WRITE(PMU_HP_SLEEP + HP_SYS_CNTL, 7 << 27 | ESP_BIT(24)),
    ESP_WRITE(PMU_HP_SLEEP + HP_CK_POWER, 3 << 26),
    ESP_WRITE(PMU_HP_SLEEP + HP_BIAS, 3U << 30),
    ESP_WRITE(PMU_HP_SLEEP + HP_BACKUP, 2 << 8),
    ESP_WRITE(PMU_HP_SLEEP + HP_SYSCLK, 3 << 28),
    ESP_WRITE(PMU_HP_SLEEP + HP_REGULATOR0, 0),
    ESP_WRITE(PMU_HP_SLEEP + HP_XTAL, 0),
    ESP_WRITE(PMU_LP_SLEEP + LP_XTAL, 0),
    ESP_WRITE(PMU_LP_SLEEP + LP_DIG_POWER, ESP_BIT(31)),
    /* After a reset every domain is forced on. */
    UNFORCE(PMU_POWER_PD_TOP_CNTL),
    UNFORCE(PMU_POWER_PD_HPAON_CNTL),
    UNFORCE(PMU_POWER_PD_HPCPU_CNTL),
    UNFORCE(PMU_POWER_PD_HPWIFI_CNTL),
    UNFORCE(PMU_POWER_PD_LPPERI_CNTL),
    ESP_FIELD(PMU_POWER_PD_MEM_CNTL, 27, 24, 0),
    /* The shortest sleep, and how long each supply and clock gets to settle after it. */
    ESP_WRITE(PMU_SLP_WAKEUP_CNTL3, 2 << 16 | SLOW(450) << 8 | SLOW(450)),
    ESP_FIELD(PMU_SLP_WAKEUP_CNTL5, 31, 24, SLOW(500)),
    ESP_FIELD(PMU_SLP_WAKEUP_CNTL7, 31, 16, FAST(154)),
    ESP_FIELD(PMU_POWER_WAIT_TIMER0, 31, 14, FAST(2) << 9 | FAST(2)),
    ESP_FIELD(PMU_POWER_WAIT_TIMER1, 31, 16, FAST(2) << 7 | FAST(2)),
    ESP_WRITE(PMU_POWER_CK_WAIT_CNTL, FAST(50) << 16 | FAST(250)),
    /* Only the timer wakes it, and nothing refuses the sleep. */
    ESP_WRITE(PMU_SLP_WAKEUP_CNTL2, ESP_BIT(4)),
    ESP_WRITE(PMU_SLP_WAKEUP_CNTL1, 0),
    ESP_WRITE(PMU_SLP_WAKEUP_CNTL4, ESP_BIT(31)),
    /* The ROM is to treat the wake as one from deep sleep, and print nothing. */
    ESP_SET(LP_AON_STORE9, ESP_BIT(0)),
    ESP_SET(LP_AON_STORE4, 0x10001),
};

static void set_sleeping_regulator(void) {
    static const esp_trim unforce[] = {{ANALOGUE_REGULATORS, 13, 3, 2, 0}};
    const bool measured = pqb_esp_c6_regulators_measured();
    const uint32_t attenuation = measured ? 8 + pqb_esp_efuse_field(1, 80, 3) : 12;
    const uint32_t level = 23 + (measured ? pqb_esp_efuse_field(1, 83, 4) : 0);
    (void)ESP_TRIM(unforce);
    ESP_AT(PMU_LP_SLEEP + LP_REGULATOR0) = (level < 31 ? level : 31) << 27 | ESP_BIT(22);
    ESP_AT(PMU_LP_SLEEP + LP_BIAS) = 3U << 30 | attenuation << 26;
    /* Of the other oscillators, only the one that is the slow clock stays on. */
    const uint32_t source = ESP_AT(LP_CLKRST_LP_CLK_CONF) & 3;
    ESP_AT(PMU_LP_SLEEP + LP_CK_POWER) = source == 1 || source == 2 ? ESP_BIT(27 + source) : 0;
}

static void set_alarm(uint64_t slow_ticks) {
    ESP_AT(LP_TIMER_UPDATE) |= ESP_BIT(28);
    const uint32_t low = ESP_AT(LP_TIMER_MAIN_BUF0_LOW);
    const uint64_t alarm = ((uint64_t)ESP_AT(LP_TIMER_MAIN_BUF0_HIGH) << 32 | low) + slow_ticks;
    const uint32_t high = (uint32_t)(alarm >> 32) & 0xFFFF;
    ESP_AT(LP_TIMER_INT_CLR) = ESP_BIT(31);
    ESP_AT(LP_TIMER_TAR0_LOW) = (uint32_t)alarm;
    ESP_AT(LP_TIMER_TAR0_HIGH) = high;
    ESP_AT(LP_TIMER_TAR0_HIGH) = ESP_BIT(31) | high;
}

void pqb_esp_chip_sleep(uint64_t slow_ticks) {
    const uint32_t woken_or_refused = 3U << 30;
    set_sleeping_regulator();
    ESP_APPLY(awake);
    ESP_APPLY(asleep);
    set_alarm(slow_ticks);
    ESP_AT(PMU_HP_INT_CLR) = woken_or_refused;
    ESP_AT(PMU_SLP_WAKEUP_CNTL0) = ESP_BIT(31);
    while ((ESP_AT(PMU_INT_RAW) & woken_or_refused) == 0) {
    }
}
