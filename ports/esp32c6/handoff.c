/* What is done on the ESP32-C6 before an application or a wake program starts. */
#include "ports/esp32/drivers.h"
#include "ports/esp32c6/map.h"
#include "ports/esp32c6/registers.h"

enum {
    /* The APM's modes. The core is TEE in M-mode and REE0 in U-mode. */
    REE2 = 3,
    REE0_ALL = 7,
    REE2_ALL = 7 << 8,
    MASTERS = 32,

    APM_ENABLED_REGIONS = 0x00,
    APM_FILTERED_PATHS = 0xC4,
    APM_REGIONS = 3,
};

typedef struct {
    uint32_t first;
    uint32_t last;
    uint32_t rights;
} apm_region;

/* They are in LP RAM, which deep sleep keeps. */
void pqb_esp_chip_restore_shared(bool slept) {
    (void)slept;
}

static void set_apm(volatile uint32_t *apm, const apm_region regions[APM_REGIONS], uint32_t paths) {
    for (uint32_t i = 0; i < APM_REGIONS; i++) {
        apm[1 + 3 * i] = regions[i].first;
        apm[2 + 3 * i] = regions[i].last;
        apm[3 + 3 * i] = regions[i].rights;
    }
    ESP_REGISTER(apm, APM_ENABLED_REGIONS) = ESP_BIT(APM_REGIONS) - 1;
    ESP_REGISTER(apm, APM_FILTERED_PATHS) = paths;
}

/* The PMP narrows what REE0 gets here. Every other master is made REE2, which reaches memory but no
 * register. An APM drops even M-mode's access to an address that is in no region, so the first
 * region of each holds them all, and gives the other modes nothing. */
void pqb_esp_chip_confine_bus_masters(pqb_handoff handoff, bool for_wake_program) {
    apm_region sram = {ESP_SRAM, ESP_KEY_RAM - 1, REE0_ALL | REE2_ALL};
    if (handoff == PQB_HANDOFF_LOCKED) {
        sram.last = ESP_SRAM_END - 1;
    } else if (for_wake_program) {
        sram = (apm_region){ESP_STAGE_RAM, ESP_STAGE_RAM + ESP_STAGE_SIZE - 1, REE0_ALL};
    }
    const apm_region high_power[APM_REGIONS] = {
        {0, UINT32_MAX, 0},
        sram,
        {0x60000000, 0x600AFFFF, REE0_ALL},
    };
    static const apm_region low_power[APM_REGIONS] = {
        {0, UINT32_MAX, 0},
        {ESP_RTC_RAM, ESP_HIDDEN - 1, REE0_ALL | REE2_ALL},
        {ESP_RTC_RAM_ALIAS, ESP_RTC_RAM_ALIAS + (ESP_HIDDEN - ESP_RTC_RAM) - 1,
         REE0_ALL | REE2_ALL},
    };
    for (uint32_t master = 1; master < MASTERS; master++) {
        (&ESP_AT(TEE_M0_MODE_CTRL))[master] = REE2;
    }
    ESP_AT(LP_TEE_M0_MODE_CTRL) = REE2;
    set_apm(&ESP_AT(HP_APM), high_power, 0xF);
    set_apm(&ESP_AT(LP_APM0), low_power, 0x1);
    set_apm(&ESP_AT(LP_APM), low_power, 0x3);
    /* Under the monitor an application can neither use these peripherals nor stop their clocks. */
    if (handoff == PQB_HANDOFF_LOCKED) {
        (void)pqb_esp_c6_clock_peripherals(pqb_esp_this_device.clocks);
    }
}
