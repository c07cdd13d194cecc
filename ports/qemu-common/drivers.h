/* The drivers that each emulated board has, for the bootloader and for applications. */
#ifndef PQB_HARNESS_DRIVERS_H
#define PQB_HARNESS_DRIVERS_H

#include "pqboot/app_board.h"

/* As pqb_flash asks. `data` is in RAM, aligned to 4 bytes. Only unmapped flash has `read`. */
bool pqb_harness_flash_read(void *context, uint32_t offset, void *out, uint32_t size);
bool pqb_harness_flash_write(void *context, uint32_t offset, const void *data, uint32_t size);
bool pqb_harness_flash_erase(void *context, uint32_t offset);
bool pqb_harness_flash_erase_block(void *context, uint32_t offset);

void pqb_harness_watchdog_start(uint32_t seconds);
void pqb_harness_watchdog_feed(void);
void pqb_harness_watchdog_stop(void);

void pqb_harness_uart_write(const void *data, uint32_t size);
/* Waits for a byte. */
uint8_t pqb_harness_uart_read(void);

/* These are in endings.S, over the board's pqb_harness_end_qemu. */
_Noreturn void pqb_harness_power_off(void);
_Noreturn void pqb_harness_pmp_failed(void);
_Noreturn void pqb_harness_boot_fault(void);
_Noreturn void pqb_harness_sleep(void);
_Noreturn void pqb_harness_reset(void);
_Noreturn void pqb_harness_fault(void);
_Noreturn void pqb_harness_refuse(void);
_Noreturn void pqb_harness_lose_power(void);
void pqb_harness_note_fault(const void *caller);

/* One note is for `pqboot run`, and the other for evidence. */
static inline void pqb_harness_note_faults(const void *caller) {
    pqb_harness_note_fault(caller);
    pqb_note_last_trap(&pqb_board.shared->fault);
}

/* The members that pqb_port and pqb_app_board have alike. */
#define HARNESS_DRIVERS                                                                            \
    .reset = pqb_harness_reset, .sleep = pqb_harness_sleep, .power_off = pqb_harness_power_off

/* Two more, which a bootloader needs only for its monitor. */
#define HARNESS_WATCHDOG_CALLS                                                                     \
    .watchdog_feed = pqb_harness_watchdog_feed, .watchdog_stop = pqb_harness_watchdog_stop

/* All of an emulated board's pqb_app_board, but for how it reads the flash. `pages` is the address
 * of the shared pages: a number, so that an application's linker script need not know it. `block`
 * is the size of a large erase. */
#define HARNESS_APP_BOARD(pages, block)                                                            \
    PQB_APP_BOARD_DEFAULTS(pages), HARNESS_DRIVERS, HARNESS_WATCHDOG_CALLS,                        \
        .flash.write = pqb_harness_flash_write, .flash.erase = pqb_harness_flash_erase,            \
        .flash.erase_block = pqb_harness_flash_erase_block, .flash.block_size = (block),           \
        .console = pqb_harness_uart_write, .fault = pqb_harness_fault,                             \
        .note_fault = pqb_harness_note_faults

#endif
