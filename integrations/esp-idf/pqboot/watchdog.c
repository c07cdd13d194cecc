/* The RTC watchdog, which guards a trial. */
#include "watchdog.h"

#include "chip.h"
#include "hal/wdt_hal.h"
#include "soc/rtc.h"

void __real_esp_clk_init(void);
void __wrap_esp_clk_init(void);

static void unlocked(void (*action)(wdt_hal_context_t *)) {
    wdt_hal_context_t watchdog = RWDT_HAL_CONTEXT_DEFAULT();
    wdt_hal_write_protect_disable(&watchdog);
    action(&watchdog);
    wdt_hal_write_protect_enable(&watchdog);
}

void pqb_idf_watchdog_feed(void) {
    unlocked(wdt_hal_feed);
}

void pqb_idf_watchdog_stop(void) {
    unlocked(wdt_hal_disable);
}

/* It resets the digital system and not the RTC domain, so retention RAM stays. */
static void set_period(wdt_hal_context_t *watchdog) {
    const uint64_t ticks =
        (uint64_t)PQB_IDF_SHARED->status.watchdog_seconds * rtc_clk_slow_freq_get_hz();
    wdt_hal_config_stage(watchdog, WDT_STAGE0, ticks < UINT32_MAX ? (uint32_t)ticks : UINT32_MAX,
                         WDT_STAGE_ACTION_RESET_SYSTEM);
    wdt_hal_feed(watchdog);
}

/* That function chooses the watchdog's clock, and gives it ESP-IDF's own period and action. */
void __wrap_esp_clk_init(void) {
    __real_esp_clk_init();
    unlocked(PQB_IDF_SHARED->status.watchdog_seconds != 0 ? set_period : wdt_hal_disable);
}
