/* Where an application's segments may go. The command checks an image against the same numbers. */
#include "board_description.h"
#include "ports/esp32/drivers.h"

const esp_chip pqb_esp_this_chip = {
    .id = PQB_BOARD_ESPRESSIF_CHIP_ID,
    .ram = {PQB_BOARD_ESPRESSIF_RAM, PQB_BOARD_ESPRESSIF_RAM_CODE, PQB_BOARD_ESPRESSIF_RAM_SIZE},
    .kept_ram = {PQB_BOARD_ESPRESSIF_KEPT_RAM, PQB_BOARD_ESPRESSIF_KEPT_RAM,
                 PQB_BOARD_ESPRESSIF_KEPT_RAM_SIZE},
    .window = {PQB_BOARD_ESPRESSIF_DATA_WINDOW, PQB_BOARD_FLASH_ADDRESS,
               PQB_BOARD_ESPRESSIF_WINDOW_SIZE},
    .primary = PQB_BOARD_LAYOUT_PRIMARY,
};
