/* What tells the two chips apart. Addresses and reset values are those of ESP-IDF's
 * components/soc/CHIP/register, and the ROM's are from components/esp_rom/CHIP/ld. */
#ifndef PQB_TESTS_ESP32_CHIPS_H
#define PQB_TESTS_ESP32_CHIPS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    EFUSE_WORDS = 84
};

typedef enum {
    ROM_RESET_REASON,
    ROM_DELAY,
    ROM_GET_FREQUENCY,
    ROM_SET_FREQUENCY,
    ROM_UART_DRAIN,
    ROM_RESET,
    ROM_RESET_CPU,
    ROM_FLASH_WAIT,
    ROM_FLASH_ERASE,
    ROM_FLASH_ERASE_BLOCK,
    ROM_FLASH_WRITE,
    ROM_FLASH_READ,
    ROM_FLASH_UNLOCK,
    ROM_FLASH_CONFIGURE,
    ROM_FLASH_COMMAND,
    ROM_FLASH_QUAD_PADS,
    ROM_FLASH_CLOCK,
    ROM_FLASH_MODE,
    ROM_FLASH_FIX_DUMMY,
    ROM_CACHE_INVALIDATE,
    ROM_CACHE_INVALIDATE_RANGE,
    ROM_CACHE_DISABLE,
    ROM_CACHE_ENABLE,
    ROM_CACHE_SUSPEND,
    ROM_CACHE_RESUME,
    ROM_MMU_INIT,
    ROM_SHA_ENABLE,
    ROM_SHA_DISABLE,
    ROM_HMAC_ENABLE,
    ROM_HMAC_DISABLE,
    ROM_HMAC_CALCULATE,
    ROM_EFUSE_READ,
    ROM_EFUSE_PROGRAM,
    ROM_EFUSE_CLEAR,
    ROM_ANALOGUE_WRITE,
    ROM_ANALOGUE_WRITE_BITS,
    ROM_FUNCTIONS,
} rom_function;

/* A reset of one domain also resets those before it. */
typedef enum {
    DOMAIN_CORE,
    DOMAIN_DIGITAL,
    DOMAIN_ALWAYS_ON
} power_domain;

typedef struct {
    uint32_t address; /* 0 if there is no such register */
    uint32_t mask;
} register_bits;

/* Is told of an access at an offset in its block. A write has been stored by then, over `old`; a
 * read takes what is stored afterwards. */
typedef struct {
    void (*read)(uint32_t base, uint32_t offset);
    void (*written)(uint32_t base, uint32_t offset, uint32_t old);
} block_rules;

extern const block_rules uart_rules, usb_rules, spi_rules, mmu_index_rules, mmu_table_rules,
    sha_rules, efuse_rules, adc_rules, gpio_rules, random_rules, rtc_watchdog_rules,
    super_watchdog_rules, timer_watchdog_rules, clock_rules, analogue_rules, pmu_rules,
    always_on_rules, lp_timer_rules, rtc_control_rules;

typedef struct {
    const char *name;
    uint32_t base, size;
    const block_rules *rules; /* or NULL, if its registers only keep what is written */
    power_domain domain;
    register_bits clock; /* all set while it runs */
    register_bits reset; /* any set while it is held */
} register_block;

typedef struct {
    uint32_t address, value;
} register_value;

typedef struct {
    const char *name;
    uint32_t tee_numbers; /* a mask of its numbers in the TEE controller */
    register_bits reset;
} bus_master;

typedef struct {
    const char *name;
    uint32_t id;
    bool has_atomics, has_apm, has_fast_wake;
    uint32_t sram, sram_code, sram_size, rom_stack_top, rom_flash_chip;
    uint32_t kept_ram_size, kept_ram_alias;
    uint32_t data_window, mmu_entries, cache_size;
    uint32_t rom[ROM_FUNCTIONS]; /* offsets in the ROM; 0 if it has none */

    /* Each list ends with an entry of zeros. The first block that holds an address has it. */
    const register_block *blocks;
    const register_value *reset_values;
    const bus_master *masters;
    const register_value *left_by_application; /* gates that ESP-IDF's start-up closes */

    uint32_t spi[2], mmu, cache_buses, sha, hmac, efuse, io_mux, pins;
    uint32_t rtc_watchdog, timer_watchdog, super_watchdog_key;
    uint32_t wake_stubs[2]; /* registers that hold an address for the ROM to call */
    uint32_t adc_code_bit, adc_code_base;
    register_bits super_watchdog_feed, brown_out_reset, brown_out_by_fuse, adc_clock;
    register_bits sha_clock, hmac_clock, crypto_resets[3]; /* of SHA, HMAC and DS */
    register_bits system_reset, cpu_reset;
} chip_model;

extern const chip_model esp32c6_model, esp32c3_model;

#endif
