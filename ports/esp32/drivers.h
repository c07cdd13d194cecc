/* The drivers of the ESP32 chips, for the loader, the bootloader and applications. */
#ifndef PQB_ESP32_DRIVERS_H
#define PQB_ESP32_DRIVERS_H

#include "lib/format/esp_image.h"
#include "lib/format/esp_settings.h"
#include "ports/esp32/map.h"
#include "pqboot/port/port.h"

/* chip.c */
extern const esp_chip pqb_esp_this_chip;

/* Placed by the linker. */
extern esp_settings pqb_esp_this_device;
extern pqb_shared pqb_esp_shared;
_Static_assert(sizeof(pqb_shared) <= ESP_SHARED_SIZE, "the shared pages must fit their place");

/* The shared pages' `board`, from every bootloader after those of build 0. An application must also
 * run on those, which close the USB port to it and do not bring its state back from deep sleep. */
#define ESP_AFTER_BUILD_0 0x55425150U /* "PQBU" */

/* In retention RAM, behind the PMP. */
extern struct esp_hidden {
    uint8_t retention[PQB_RETENTION_SIZE];
    /* Of the last full boot that started an application. */
    pqb_status status;
    uint32_t last_program; /* ESP_WAKE_PROGRAM, if one has run since */
} pqb_esp_hidden;
_Static_assert(sizeof pqb_esp_hidden <= ESP_HIDDEN_SIZE, "the PMP must hide all of it");
#define ESP_WAKE_PROGRAM 0x57425150U /* "PQBW" */

static inline bool pqb_esp_wake_program_asked(const pqb_status *status) {
    return status->cause == PQB_CAUSE_SOFTWARE && pqb_esp_hidden.last_program == ESP_WAKE_PROGRAM;
}

/* inputs.c */
bool pqb_esp_has_slept(void);
/* All but the energy rates. Whoever goes on with them then clears pqb_esp_reset_note. */
pqb_inputs pqb_esp_inputs(void);

/* wake_stage.c: returns only if the boot must be full. */
void pqb_esp_wake_stage_main(void);

/* runtime_start.c, esp_start.S and exit.S */
_Noreturn void pqb_esp_start(void);
/* Notes every trap, and sends it to pqb_esp_fault. Only in M-mode. */
void pqb_esp_catch_traps(void);
_Noreturn void pqb_esp_reset(void);
_Noreturn void pqb_esp_fault(void);
_Noreturn void pqb_esp_halt(void);
/* Restarts at once, with a wake as the cause. */
_Noreturn void pqb_esp_wake(void);

/* sleep.c: powers the chip down for as long as the shared pages say. */
_Noreturn void pqb_esp_sleep(void);

/* enter.S: jumps to pqb_esp_app_entry on the mask ROM's stack. */
_Noreturn void pqb_esp_enter_on_rom_stack(void);
extern volatile uint32_t pqb_esp_app_entry;

/* flash.c: through the mask ROM. */
bool pqb_esp_flash_read(void *context, uint32_t offset, void *out, uint32_t size);
bool pqb_esp_flash_write(void *context, uint32_t offset, const void *data, uint32_t size);
bool pqb_esp_flash_erase(void *context, uint32_t offset);
bool pqb_esp_flash_erase_block(void *context, uint32_t offset);

/* flash_cache.c: the same, but reading as the settings' `speed` says. */
bool pqb_esp_cached_read(void *context, uint32_t offset, void *out, uint32_t size);
bool pqb_esp_cached_write(void *context, uint32_t offset, const void *data, uint32_t size);
bool pqb_esp_cached_erase(void *context, uint32_t offset);
bool pqb_esp_cached_erase_block(void *context, uint32_t offset);
/* Shows all of the flash in the window, in order. */
void pqb_esp_cache_map_all(void);
/* Does that again if any flash has changed since. */
void pqb_esp_cache_refresh(void);

/* flash_part.c: wakes and unprotects the flash. Returns its JEDEC id. */
uint32_t pqb_esp_flash_open(void);
/* False unless the part is known to read on four lines, and now does. */
bool pqb_esp_flash_allow_quad(uint32_t id);

/* console.c: UART0 as the mask ROM left it, and the USB serial port while a host is on it. */
void pqb_esp_console_write(const void *data, uint32_t size);
void pqb_esp_print(const char *text);
void pqb_esp_uart_write(const void *data, uint32_t size);
void pqb_esp_usb_write(const void *data, uint32_t size);
/* Each is false if no byte waits. */
bool pqb_esp_uart_read(uint8_t *byte);
bool pqb_esp_usb_read(uint8_t *byte);
void pqb_esp_uart_drain(void);

/* report.c */
void pqb_esp_report(const pqb_status *status);
void pqb_esp_refused(const pqb_boot_report *report, bool recovery_follows);
extern const pqb_serial pqb_esp_serial;

/* watchdog.c */
void pqb_esp_watchdogs_disarm(void);
void pqb_esp_watchdog_start(uint32_t seconds);
void pqb_esp_watchdog_feed(void);
void pqb_esp_watchdog_stop(void);

/* sha256_engine.c: overwrites all that the engine remembers. */
void pqb_esp_sha_forget(void);
/* Copies, and hashes the copy. The engine works on each block while the next is fetched. Returns
 * where the copy ended, which tells whether a glitch has moved it. Both places are word-aligned. */
const uint8_t *pqb_esp_sha256_copy(uint8_t digest[32], uint8_t *to, const uint8_t *from,
                                   uint32_t size);

/* efuse.c */
uint32_t pqb_esp_efuse_field(uint32_t block, uint32_t first_bit, uint32_t bits);

/* secret.c: leaves zeros unless the key is burnt, meant for HMAC and unreadable, or the settings
 * are a development device's. */
void pqb_esp_secret_derive(uint8_t secret[PQB_SECRET_SIZE]);
/* Wipes the one in a development device's settings. */
void pqb_esp_secret_forget(void);

/* epoch_fuses.c: the port's monotonic counter. It stays 0 unless the settings let it burn. */
uint32_t pqb_esp_rank_read(void *context);
bool pqb_esp_rank_raise(void *context, uint32_t rank);
bool pqb_esp_rank_can_hold(void *context, uint32_t rank);

/* pins.c */
bool pqb_esp_pin_is_active(esp_pin pin);

/* costs.c */
extern pqb_cost_model pqb_esp_costs;
/* Adds the loader's work to pqb_esp_costs, and gives the rates for the speed in use. */
pqb_energy_rates pqb_esp_costs_add_loader(void);

/* battery.c */
uint32_t pqb_esp_battery_percent(const esp_battery_sensor *sensor);

/* app_load.c: copies and maps the admitted application. Returns NULL, or why it cannot start. */
const char *pqb_esp_app_load(const pqb_boot_report *report, uint32_t *entry);

/* What the factory measured, for the ADC's widest range. */
typedef struct {
    uint32_t initial_code;
    uint32_t millivolts; /* at which the ADC gave `reading` */
    uint32_t reading;
} esp_adc_calibration;

/* The members that pqb_port and pqb_app_board have alike. */
#define ESP_DRIVERS                                                                                \
    .watchdog_feed = pqb_esp_watchdog_feed, .watchdog_stop = pqb_esp_watchdog_stop,                \
    .reset = pqb_esp_reset, .sleep = pqb_esp_sleep, .power_off = pqb_esp_halt,                     \
    .fault = pqb_esp_fault

/* Each chip's folder has the rest. */

/* The loader's first work: stops the bus masters, forgets any wake stub, and sets up the clocks,
 * the brown-out reset and all else that an application expects to find. */
void pqb_esp_chip_begin(void);
/* Changes the clocks and the flash's mode. False if the chip or its flash cannot go that fast. */
bool pqb_esp_chip_set_speed(esp_speed speed, uint32_t flash_id);
/* Tunes the oscillators of the RTC domain, and takes the core's clock from the crystal. */
void pqb_esp_chip_reset_clocks(void);
uint32_t pqb_esp_chip_slow_clock_hz(void);
void pqb_esp_chip_feed_super_watchdog(void);
/* Mends what deep sleep did to the shared pages, or did not. */
void pqb_esp_chip_restore_shared(bool slept);
/* The last step before the hand-off. */
void pqb_esp_chip_confine_bus_masters(pqb_handoff handoff, bool for_wake_program);
/* Returns only if the chip did not power down. */
void pqb_esp_chip_sleep(uint64_t slow_ticks);
/* Undoes any hold on a pad, and takes it back from the RTC domain. */
void pqb_esp_chip_release_pad(uint32_t gpio);
/* Empties the MMU and opens the cache's buses. */
void pqb_esp_chip_mmu_reset(void);
void pqb_esp_chip_mmu_map(uint32_t entry, uint32_t flash_page);
/* False if the factory left none. */
bool pqb_esp_chip_adc_calibration(esp_adc_calibration *calibration);
void pqb_esp_chip_adc_power(bool on);

/* Ten bits of eFuse block 2, as a sign and a magnitude, added to `base`. */
static inline uint32_t pqb_esp_efuse_signed(uint32_t base, uint32_t first_bit) {
    const uint32_t magnitude = pqb_esp_efuse_field(2, first_bit, 9);
    return pqb_esp_efuse_field(2, first_bit + 9, 1) != 0 ? base - magnitude : base + magnitude;
}

#endif
