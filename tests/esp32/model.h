/* A model of the ESP32-C6 and -C3 around Unicorn's RV32 core. Its registers, reset values and rules
 * follow ESP-IDF's headers, HAL, bootloader and ESP-TEE, not the ports. It knows what a second
 * stage and a plain application need, and anything else ends the run. */
#ifndef PQB_TESTS_ESP32_MODEL_H
#define PQB_TESTS_ESP32_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "tests/esp32/chips.h"

#define REGISTERS 0x60000000U
#define ROM 0x40000000U
#define KEPT_RAM 0x50000000U
#define WINDOW 0x42000000U
#define BIT(number) (1U << (number))
#define NEVER UINT64_MAX

/* Time is counted in ticks of the PLL's 480 MHz, which every clock divides. */
#define MICROSECONDS(count) ((uint64_t)(count)*PLL_MHZ)
#define MILLISECONDS(count) (MICROSECONDS(count) * 1000)

enum {
    PLL_MHZ = 480,
    CRYSTAL_MHZ = 40,
    SLOW_CLOCK_HZ = 136000,
    /* An assumption: three clocks of the 40 MHz bus, for the bridge, the set-up and the access. */
    BUS_ACCESS_TICKS = 3 * PLL_MHZ / CRYSTAL_MHZ,
    REGISTERS_SIZE = 0x100000,
    FLASH_SIZE = 0x400000,
    SECTOR_SIZE = 0x1000,
    PAGE_SIZE = 0x10000,
    ROM_STACK_SIZE = 0x2000,
    FAST_WAKE_DIGEST_SIZE = 32,
    PMPCFG = 0x3A0,
    MPCER = 0x7E0,
    COUNTS_CYCLES = 1,
    COUNTS_INSTRUCTIONS = 2,
    HIDDEN_FROM_END = 0x800, /* where the bootloader's part of kept RAM starts */
    SRAM_NOISE = 0xA5,
    MAY_READ = 1,
    MAY_WRITE = 2,
    MAY_EXECUTE = 4,
};

/* The ROM's numbers. */
typedef enum {
    RESET_POWER_ON = 0x01,
    RESET_SOFTWARE = 0x03,
    RESET_DEEP_SLEEP = 0x05,
    RESET_TIMER_WATCHDOG = 0x07,
    RESET_RTC_WATCHDOG = 0x09,
    RESET_CPU_SOFTWARE = 0x0C,
    RESET_CPU_RTC_WATCHDOG = 0x0D,
    RESET_BROWN_OUT = 0x0F,
    RESET_SYSTEM_RTC_WATCHDOG = 0x10,
} reset_reason;

/* The core, which every reset clears. */
typedef struct {
    uint32_t x[32];
    uint32_t pc;
    bool user_mode;
    uint32_t csr[4096];
    bool handed_off;
    uint32_t rom_mhz; /* what the ROM takes the clock to be */
    uint32_t count;   /* of the event that MPCER selects */
    uint64_t uncounted_ticks;
} core_state;

/* What the digital blocks hold beyond their registers. A reset of the core alone leaves it. */
typedef struct {
    uint32_t masters_running; /* by their place in the chip's table */
    bool pll_powered, pll_calibrated;
    uint32_t pll_ties; /* the parts of the PLL that the PMU was told to power */
    uint64_t pll_done_at;
    uint32_t modem_code; /* which bit of the modem's maps of clock gates holds */
    uint8_t analogue[5][16];
    bool quad_pads;
    bool dummy_fixed[2];
    bool cache_enabled;
    uint32_t mmu[256]; /* flash pages, plus 1; 0 is invalid */
    uint64_t sha_done_at, uart_empty_at, timer_watchdog_fed_at;
    uint8_t usb_packet[64];
    uint32_t usb_waiting;
    bool usb_flushed;
} digital_state;

typedef enum {
    RUNNING,
    REMAPPED, /* the core must be set up again, and then goes on */
    RESET,
    HALTED,
    WAITING, /* for a byte on the console */
    ASLEEP,  /* with nothing to wake it */
} run_state;

/* What no reset changes. It is kept in the device's folder between runs. */
typedef struct {
    uint32_t burnt[6];   /* what software added to the eFuses' block 0 */
    uint32_t weak_fuses; /* of SECURE_VERSION: not all four copies took */
    uint32_t flash_status;
} lasting_state;

/* The board, as the command line describes it. */
typedef struct {
    const struct flash_part *flash_part;
    bool fast_reads_corrupt, quad_reads_corrupt, status_stuck;
    bool pll_stuck, lacks_user_mode, usb_host, burns_fail, burns_weak;
    int adc_reading; /* negative if the ADC never finishes */
    uint32_t pins_high, pins_low;
    const uint8_t *input;
    size_t input_size;
    bool goes_on; /* after a broken rule */
    bool spares_loader, metered, starts_after_application;
    uint32_t resets; /* after which the run ends, or 0 */
    uint32_t glitch; /* 0, or N for a campaign of every Nth skip over the next boot */
} board_options;

typedef struct {
    const chip_model *chip;
    board_options board;
    uint8_t *flash, *sram, *kept_ram;
    const uint8_t *flash_as_found; /* before any option changed it */
    uint32_t registers[REGISTERS_SIZE / 4];
    uint32_t fuses[EFUSE_WORDS];
    uint8_t secret[32]; /* what HMAC last gave */
    bool has_secret;
    lasting_state lasting;
    reset_reason reset_reason;
    core_state now;
    digital_state digital;
    run_state state;
    uint64_t time, watchdog_fed_at, watchdog_due;
    uint32_t cycle_ticks; /* how long a cycle of the core takes */
    unsigned broken_rules;
} machine;

extern machine model;

#define REGISTER(address) (model.registers[((address)-REGISTERS) / 4])

static inline uint32_t field(uint32_t word, unsigned high, unsigned low) {
    return word >> low & UINT32_MAX >> (31 - high + low);
}

static inline bool is_set(register_bits bits) {
    return (REGISTER(bits.address) & bits.mask) == bits.mask;
}

/* main.c. Both end the program with status 3 unless the condition holds: `require` where the model
 * cannot go on, and `rule` where a chip would, wrongly. */
void require(bool condition, const char *format, ...) __attribute__((format(printf, 2, 3)));
void rule(bool condition, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* options.c */
void apply_option(const char *option);
/* Applies those that are due before this boot, of a list that ends with NULL. Returns the rest. */
char **apply_options(char **options, uint32_t boot);

/* registers.c: the bus, with its clock gates. */
void registers_reset(power_domain deepest);
uint32_t register_read(uint32_t address);
void register_write(uint32_t address, uint32_t value);
void require_clocked(uint32_t address);
void not_modelled(uint32_t address);
/* Follows a write to a register that may hold blocks and bus masters in reset. */
void apply_block_resets(void);

/* apm.c */
void apm_reset(power_domain deepest);
void apm_check_core(uint32_t address, uint32_t access);
/* Names a bus master that can make the access, or gives NULL. */
const char *master_reaching(uint32_t address, uint32_t access, bool only_running);

/* clock.c */
void clock_changed(void);
uint32_t flash_source_ticks(void);
bool analogue_bus_runs(void);
uint8_t *analogue_register(uint32_t slave, uint32_t number);

/* power.c: resets, deep sleep and the brown-out detector. */
void request_reset(reset_reason reason);
void apply_reset(void);
void leave_as_an_application_might(void);
bool brown_out_resets(void);

/* watchdog.c */
void watchdog_changed(void);
void watchdog_bite(void);
bool rom_watchdogs_are_off(void);

/* flash_part.c: the flash chip. */
const struct flash_part *flash_part_find(const char *name);
uint32_t flash_id(void);
uint32_t flash_command(uint8_t command, uint32_t address, uint32_t data, uint32_t data_bits);
void flash_change(uint32_t offset, const uint8_t *bytes, uint32_t size); /* NULL erases */
void flash_wait(void);
void flash_fetch(uint32_t offset, uint8_t *to, uint32_t size, uint32_t lines, uint32_t clock_ticks);

/* spi.c: controller 0 serves the cache, and 1 takes commands. */
void spi_set_clock(unsigned controller, uint32_t divider);
void spi_set_mode(uint32_t mode);
void spi_read(unsigned controller, uint32_t offset, uint8_t *to, uint32_t size);

/* cache.c */
uint8_t *cache_view(void);
void cache_reset(void);
void cache_invalidate(uint32_t offset, uint32_t size);
void cache_access(uint32_t offset, uint32_t size, bool fetches);
void cache_map(uint32_t entry, uint32_t page_plus_1);
bool cache_is_ready(void);

/* crypto.c */
uint32_t hmac_calculate(uint32_t key_block, const uint8_t *message, uint32_t size, uint32_t to);

/* efuse.c */
void fuse_set(uint32_t block, uint32_t bit, uint32_t width, uint32_t value);
uint32_t fuse_get(uint32_t block, uint32_t bit, uint32_t width);
uint8_t *fuse_key(uint32_t key);
void efuse_load(void);
void efuse_program(uint32_t block);

/* console.c */
void console_busy(void);
void uart_drain(void);

/* meter.c: the passing of time, and what it went on. */
typedef enum {
    ON_CORE,
    ON_BUS,
    ON_FLASH_READ,
    ON_FLASH_CHANGE,
    ON_HASH,
    ON_CONSOLE,
    ON_DELAY,
    USES
} time_use;
typedef struct {
    uint64_t instructions, cycles;
    uint64_t ticks[USES];
    uint64_t crystal_ticks; /* the part of them with the core off the PLL */
    uint64_t flash_read, flash_programmed, flash_erased, hashed, printed;
    uint64_t rom_loaded;
} meter_readings;
extern meter_readings meter;
void spend(time_use use, uint64_t ticks);
void spend_instructions(uint64_t instructions, uint64_t cycles);
uint32_t counter_read(void);
void meter_print(void);

/* rom.c and rom_calls.c */
void rom_boot(void);
bool rom_data_is_intact(void);
uint8_t *rom_flash_chip(void); /* its description of the flash */
void rom_call(void);
/* The bytes behind an address of SRAM or kept RAM. */
uint8_t *ram_at(uint32_t address, uint32_t size);

/* privilege.c */
bool pmp_allows(uint32_t address, uint32_t access);
void trap(uint32_t cause, uint32_t value);
void execute_privileged(uint32_t instruction);

/* core.c: runs until the state is not RUNNING. */
void core_run(void);

/* hand_off.c: what must be true when the application starts. */
void check_hand_off(void);
/* An address at which the core can now read the secret, or 0. */
uint32_t secret_left_at(void);

/* glitch.c. Once it has begun, the program ends with that boot. */
void glitch_begin(void);
bool glitch_is_on(void);
bool glitch_is_trial(void);
/* Is told of each instruction. True in a copy of the process, which must skip this one. */
bool glitch_skips(uint32_t pc, uint32_t ra);
void glitch_fetch(uint32_t address, uint32_t size);
/* The size of the loader or the wake stage, if the boot with no skip enters it here, or 0. */
uint32_t glitch_program_entered(uint32_t address);
bool glitch_expects_block(uint32_t address);
bool glitch_reaches_program(uint32_t address);
void glitch_start_program(const uint32_t registers[32]);
void glitch_boot_ended(void);

#endif
