/* qemu-virt as the application's library sees it. */
#include "pqboot/app_board.h"
#include "ports/qemu-virt/drivers.h"

const pqb_app_board pqb_board = {
    .flash = {.mapped = (const uint8_t *)VIRT_FLASH,
              .write = virt_flash_write,
              .erase = virt_flash_erase,
              .layout = &((pqb_shared *)VIRT_SHARED)->layout},
    .shared = (pqb_shared *)VIRT_SHARED,
    .watchdog_feed = virt_watchdog_feed,
    .watchdog_stop = virt_watchdog_stop,
    .reset = virt_reset,
    .sleep = virt_sleep,
    .console = virt_uart_write,
    .power_off = pqb_board_power_off,
    .fault = pqb_board_trap,
    .monitor_call = pqb_monitor_call,
};
