/* The drivers that each emulated board has, for the bootloader and for applications. */
#ifndef PQB_RIG_DRIVERS_H
#define PQB_RIG_DRIVERS_H

#include "arch/riscv/board.h"

/* Its address comes from the board's linker scripts. */
extern pqb_shared rig_shared_pages;

/* As pqb_flash asks. `data` is in RAM, aligned to 4 bytes. Only unmapped flash has `read`. */
bool rig_flash_read(void *context, uint32_t offset, void *out, uint32_t size);
bool rig_flash_write(void *context, uint32_t offset, const void *data, uint32_t size);
bool rig_flash_erase(void *context, uint32_t offset);

void rig_watchdog_start(uint32_t seconds);
void rig_watchdog_feed(void);
void rig_watchdog_stop(void);

void rig_uart_write(const void *data, uint32_t size);
/* Waits for a byte. */
uint8_t rig_uart_read(void);

/* These are in endings.S, over the board's rig_finish. */
_Noreturn void rig_sleep(void);
_Noreturn void rig_reset(void);
_Noreturn void rig_refuse(void);
_Noreturn void rig_lose_power(void);

/* All of an emulated board's pqb_app_board, but for how it reads the flash. */
#define RIG_APP_BOARD                                                                              \
    .flash.write = rig_flash_write, .flash.erase = rig_flash_erase,                                \
    .flash.layout = &rig_shared_pages.layout, .shared = &rig_shared_pages,                         \
    .watchdog_feed = rig_watchdog_feed, .watchdog_stop = rig_watchdog_stop, .reset = rig_reset,    \
    .sleep = rig_sleep, .console = rig_uart_write, .power_off = pqb_board_power_off,               \
    .fault = pqb_board_trap, .monitor_call = pqb_monitor_call

#endif
