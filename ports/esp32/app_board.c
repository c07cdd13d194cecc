/* An ESP32 chip as the application's library sees it. */
#include "client/monitor.h"
#include "ports/esp32/drivers.h"

void pqb_program_begin(void);

/* Under the monitor an application is in U-mode, and its traps are the monitor's. */
void pqb_program_begin(void) {
    if (!pqb_under_monitor()) {
        pqb_esp_catch_traps();
    }
}

const pqb_app_board pqb_board = {
    .flash = {.read = pqb_esp_flash_read,
              .write = pqb_esp_flash_write,
              .erase = pqb_esp_flash_erase,
              .layout = &pqb_esp_shared.layout},
    .shared = &pqb_esp_shared,
    .watchdog_feed = pqb_esp_watchdog_feed,
    .watchdog_stop = pqb_esp_watchdog_stop,
    .reset = pqb_esp_reset,
    .sleep = pqb_esp_sleep,
    .console = pqb_esp_console_write,
    .power_off = pqb_board_power_off,
    .fault = pqb_board_trap,
    .monitor_call = pqb_monitor_call,
};
