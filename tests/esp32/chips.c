/* The two chips, from ESP-IDF's register headers and ROM symbol tables. */
#include <stddef.h>
#include <string.h>

#include "tests/esp32/model.h"

static const chip_model c6 = {
    .name = "esp32c6",
    .id = 13,
    .sram = 0x40800000,
    .sram_code = 0x40800000,
    .sram_size = 0x80000,
    .rom_ram = 0x4087C610,
    .rom_flash_chip = 0x4087FFEC,
    .kept_ram_size = 0x4000,
    .data_window = WINDOW,
    .mmu_entries = 256,
    .rom = {0x18, 0x40, 0x144, 0x14C, 0x150, 0x154, 0x160, 0x64C, 0x690, 0x694, 0x774, 0x798, 0x79C,
            0x7A0},
    .sha = 0x60089000,
    .hmac = 0x6008D000,
    .efuse = 0x600B082C,
    .adc = 0x6000E000,
    .random = 0x600B2808,
    .rtc_watchdog = 0x600B1C00,
    .timer_watchdog = 0x60008048,
    .cache_control = 0x600C8004,
    .super_watchdog = 0x600B1C1C,
    .super_watchdog_key = 0x50D83AA1,
    .super_watchdog_feed = 1 << 18,
    .reset_control = 0x600B1034,
    .reset_note = 0x600B1000,
    .gdma_reset = 0x600960BC,
    .gdma_reset_bit = 1 << 1,
    .wake_stub = 0x600B1018,
    .analogue_bus = 0x600AF804,
    .apm = {0x60099000, 0x60099800, 0x600B3800},
    .calibration_bit = 192 + 124,
    .plain =
        {
            {0x6000237C, 3},  /* the MMU */
            {0x60090004, 5},  /* pads */
            {0x6009601C, 1},  /* the flash's clock */
            {0x60096080, 2},  /* the ADC's clocks */
            {0x600960B0, 1},  /* SDIO's reset */
            {0x600960FC, 1},  /* the tracer's reset */
            {0x60098000, 32}, /* the masters' modes */
            {0x600AF018, 1},  /* the analogue bus's clock */
            {0x600AF81C, 2},  /* its routing */
            {0x600B0154, 1},  /* its power */
            {0x600B1010, 5},  /* STORE4 to STORE8 */
            {0x600B2800, 2},  /* the LP core's clock and reset */
            {0x600B3400, 1},  /* its mode */
        },
};

static const chip_model c3 = {
    .name = "esp32c3",
    .id = 5,
    .sram = 0x3FC80000,
    .sram_code = 0x40380000,
    .sram_size = 0x60000,
    .rom_ram = 0x3FCDC710,
    .rom_flash_chip = 0x3FCDFFF0,
    .kept_ram_size = 0x2000,
    .data_window = 0x3C000000,
    .mmu_entries = 128,
    .rom = {0x18, 0x50, 0x128, 0x12C, 0x130, 0x140, 0x134, 0x4D8, 0x51C, 0x520, 0x644, 0x668, 0x66C,
            0x670, 0x1960},
    .sha = 0x6003B000,
    .hmac = 0x6003E000,
    .efuse = 0x6000882C,
    .adc = 0x60040000,
    .random = 0x600260B0,
    .rtc_watchdog = 0x60008090,
    .timer_watchdog = 0x6001F048,
    .cache_control = 0x600C4004,
    .super_watchdog = 0x600080AC,
    .super_watchdog_key = 0x8F1D312A,
    .super_watchdog_feed = 1U << 31,
    .reset_control = 0x60008000,
    .reset_note = 0x60008050,
    .gdma_reset = 0x600C001C,
    .gdma_reset_bit = 1 << 6,
    .wake_stub = 0x600080C0,
    .mmu_table = 0x600C5000,
    .calibration_bit = 384 + 128,
    .plain =
        {
            {0x600080B8, 1}, /* STORE4 */
            {0x600080C0, 2}, /* STORE6 and STORE7 */
            {0x6000811C, 1}, /* the ADC's power */
            {0x60009004, 5}, /* pads */
            {0x6000E044, 2}, /* the analogue bus's power */
            {0x60026018, 1}, /* the radio's resets */
            {0x60040054, 1}, /* the ADC's clock */
            {0x600C0010, 1}, /* clocks */
        },
};

const chip_model *chip_find(const char *name) {
    return strcmp(name, c6.name) == 0 ? &c6 : strcmp(name, c3.name) == 0 ? &c3 : NULL;
}
