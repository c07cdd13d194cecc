/* A model of the ESP32-C6 and -C3 around Unicorn's RV32 core. It has only the mask ROM functions,
 * registers and CSRs that the ports use, and anything else ends the run. It comes from the same
 * documents as the ports, so it finds their slips but not a shared misreading. */
#ifndef PQB_TESTS_ESP32_MODEL_H
#define PQB_TESTS_ESP32_MODEL_H

#include <stdbool.h>
#include <stdint.h>

#define REGISTERS 0x60000000U
#define ROM 0x40000000U
#define KEPT_RAM 0x50000000U
#define WINDOW 0x42000000U

enum {
    REGISTERS_SIZE = 0x100000,
    FLASH_SIZE = 0x400000,
    PAGE_SIZE = 0x10000,
    MAY_READ = 1,
    MAY_WRITE = 2,
    MAY_EXECUTE = 4,
    RESET_POWER_ON = 1,
    RESET_SOFTWARE = 3,
    RESET_RTC_WATCHDOG = 9,
};

typedef enum {
    ROM_RESET_REASON,
    ROM_DELAY,
    ROM_FLASH_ERASE,
    ROM_FLASH_WRITE,
    ROM_FLASH_READ,
    ROM_FLASH_UNLOCK,
    ROM_FLASH_CONFIGURE,
    ROM_CACHE_INVALIDATE,
    ROM_CACHE_DISABLE,
    ROM_CACHE_ENABLE,
    ROM_SHA_ENABLE,
    ROM_HMAC_ENABLE,
    ROM_HMAC_DISABLE,
    ROM_HMAC_CALCULATE,
    ROM_ANALOGUE_WRITE,
    ROM_FUNCTIONS,
} rom_function;

typedef struct {
    uint32_t address;
    uint32_t words;
} register_run;

typedef struct {
    const char *name;
    uint32_t id;
    uint32_t sram, sram_code, sram_size, rom_ram, rom_flash_chip, kept_ram_size;
    uint32_t data_window, mmu_entries;
    uint32_t rom[ROM_FUNCTIONS]; /* offsets in the ROM; 0 if it has none */

    uint32_t sha, hmac, efuse, adc, random, rtc_watchdog, timer_watchdog, cache_control;
    uint32_t super_watchdog, super_watchdog_key, super_watchdog_feed;
    uint32_t reset_control, reset_note, gdma_reset, gdma_reset_bit, wake_stub;
    uint32_t mmu_table;       /* or 0, if the MMU is reached through an index */
    uint32_t analogue_bus;    /* or 0, if it is reached through the ROM */
    uint32_t apm[3];          /* or 0 */
    uint32_t calibration_bit; /* in the eFuses: the one that says that the ADC is calibrated */
    register_run plain[24];   /* those that only keep what is written */
} chip_model;

const chip_model *chip_find(const char *name);

/* All that a reset clears. */
typedef struct {
    uint32_t x[32];
    uint32_t pc;
    bool user_mode;
    uint32_t csr[4096];
    bool handed_off;

    uint32_t flash_limit;
    bool flash_unlocked, sha_enabled, hmac_enabled, cache_enabled, cache_stale, gdma_stopped;
    uint32_t mmu[256]; /* flash pages, plus 1; 0 is invalid */
    uint8_t adc_trim[3];
    uint32_t idle_polls;
} volatile_state;

typedef enum {
    RUNNING,
    REMAPPED, /* the core must be set up again, and then goes on */
    RESET,
    HALTED,
    WAITING, /* for a byte on the UART */
} run_state;

typedef struct {
    const chip_model *chip;
    uint8_t *flash, *sram, *kept_ram;
    uint32_t registers[REGISTERS_SIZE / 4];
    uint8_t key[32];
    uint8_t secret[32]; /* what HMAC last gave */
    int adc_reading;    /* negative if the ADC never finishes */
    bool lacks_user_mode;
    uint32_t reset_reason;
    volatile_state now;
    run_state state;
} machine;

extern machine model;

#define REGISTER(address) (model.registers[((address)-REGISTERS) / 4])

/* Ends the program with status 3 unless the condition holds. */
void require(bool condition, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* registers.c */
void registers_reset(void);
uint32_t register_read(uint32_t address);
void register_write(uint32_t address, uint32_t value);
/* Whether the APM lets a master in this mode, from REE0 (0) to REE2 (2), write there. */
bool apm_allows(uint32_t mode, uint32_t address);

/* rom.c */
void rom_boot(void);
void rom_call(void);
/* The bytes behind an address of SRAM or kept RAM, by the data bus. */
uint8_t *ram_at(uint32_t address, uint32_t size);

/* privilege.c */
bool pmp_allows(uint32_t address, uint32_t access);
void trap(uint32_t cause);
void execute_privileged(uint32_t instruction);

/* core.c: runs until the state is not RUNNING. */
void core_run(void);

/* hand_off.c: what must be true when the application starts. */
void check_hand_off(void);

#endif
