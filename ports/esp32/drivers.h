/* The drivers of the ESP32 chips, for the loader, the bootloader and applications. */
#ifndef PQB_ESP32_DRIVERS_H
#define PQB_ESP32_DRIVERS_H

#include "arch/riscv/board.h"
#include "core/context.h"
#include "ports/esp32/chip.h"
#include "ports/esp32/settings.h"

/* Placed by the linker. */
extern const esp_chip pqb_esp_this_chip;
pqb_map_function pqb_esp_memory_map;
extern const esp_settings pqb_esp_this_device;
extern pqb_shared pqb_esp_shared;
_Static_assert(sizeof(pqb_shared) <= ESP_SHARED_SIZE, "the shared pages must fit their place");

/* runtime_start.c, start.S and exit.S */
_Noreturn void pqb_esp_start(void);
/* Sends every trap to pqb_board_trap. Only in M-mode. */
void pqb_esp_catch_traps(void);
_Noreturn void pqb_esp_reset(void);
/* Restarts at once, with a wake as the cause. It does not power the chip down. */
_Noreturn void pqb_esp_sleep(void);

/* enter.S: jumps to pqb_esp_guest_entry on the mask ROM's stack. */
_Noreturn void pqb_esp_enter_guest(void);
extern volatile uint32_t pqb_esp_guest_entry;

/* flash.c */
extern const pqb_layout pqb_esp_layout;
bool pqb_esp_flash_open(void);
bool pqb_esp_flash_read(void *context, uint32_t offset, void *out, uint32_t size);
bool pqb_esp_flash_write(void *context, uint32_t offset, const void *data, uint32_t size);
bool pqb_esp_flash_erase(void *context, uint32_t offset);

/* uart.c: UART0, as the mask ROM left it. */
void pqb_esp_uart_write(const void *data, uint32_t size);
void pqb_esp_print(const char *text);
uint8_t pqb_esp_uart_read(void); /* waits for a byte */
void pqb_esp_uart_drain(void);

/* watchdog.c */
void pqb_esp_watchdogs_disarm(void);
void pqb_esp_watchdog_start(uint32_t seconds);
void pqb_esp_watchdog_feed(void);
void pqb_esp_watchdog_stop(void);

/* sha256_blocks.c: overwrites all that the engine remembers. */
void pqb_esp_sha_forget(void);

/* efuse.c */
uint32_t pqb_esp_efuse_field(uint32_t block, uint32_t first_bit, uint32_t bits);
/* Leaves zeros unless the key is burnt, meant for HMAC and unreadable. */
void pqb_esp_secret_derive(uint8_t secret[PQB_SECRET_SIZE]);

/* battery.c */
uint32_t pqb_esp_battery_percent(const esp_battery_sensor *sensor);

/* app_load.c: copies and maps the admitted application. Returns NULL, or why it cannot start. */
const char *pqb_esp_app_load(const pqb_boot *boot, uint32_t *entry);

/* What the factory measured, for the ADC's widest range. */
typedef struct {
    uint32_t initial_code;
    uint32_t millivolts; /* at which the ADC gave `reading` */
    uint32_t reading;
} esp_adc_calibration;

/* Each chip's drivers.c has the rest. */
void pqb_esp_chip_stop_bus_masters(void);
void pqb_esp_chip_feed_super_watchdog(void);
void pqb_esp_chip_close_wake_stub(void);
/* Sets up what an application expects to find, and what fences the other bus masters. */
void pqb_esp_chip_prepare_start(void);
/* Empties the MMU and opens the cache's buses. */
void pqb_esp_chip_mmu_reset(void);
void pqb_esp_chip_mmu_map(uint32_t entry, uint32_t flash_page);
/* False if the factory left none. */
bool pqb_esp_chip_adc_calibration(esp_adc_calibration *calibration);
void pqb_esp_chip_adc_power(bool on);
/* Writes a field of the ADC's analogue part. */
void pqb_esp_chip_adc_trim(uint32_t number, uint32_t top_bit, uint32_t low_bit, uint32_t value);

/* Ten bits of eFuse block 2, as a sign and a magnitude, added to `base`. */
static inline uint32_t pqb_esp_efuse_signed(uint32_t base, uint32_t first_bit) {
    const uint32_t magnitude = pqb_esp_efuse_field(2, first_bit, 9);
    return pqb_esp_efuse_field(2, first_bit + 9, 1) != 0 ? base - magnitude : base + magnitude;
}

#endif
