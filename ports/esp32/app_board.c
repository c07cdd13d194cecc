/* An ESP32 chip as the application's library sees it. */
#include "pqboot/app_board.h"
#include "ports/esp32/drivers.h"

void pqb_program_begin(void);

/* Under the monitor an application is in U-mode, and its traps are the monitor's. */
void pqb_program_begin(void) {
    if (pqb_esp_shared.status.handoff != PQB_HANDOFF_MONITOR) {
        pqb_esp_catch_traps();
    }
}

const pqb_app_board pqb_board = {
    PQB_APP_BOARD_DEFAULTS(&pqb_esp_shared), ESP_DRIVERS,
    .flash.read = pqb_esp_flash_read,        .flash.write = pqb_esp_flash_write,
    .flash.erase = pqb_esp_flash_erase,      .console = pqb_esp_console_write,
};
