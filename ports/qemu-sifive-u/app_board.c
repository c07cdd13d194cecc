/* qemu-sifive-u as the application's library sees it. */
#include "pqboot/app_board.h"
#include "board_description.h"
#include "ports/qemu-common/drivers.h"
#include "ports/qemu-sifive-u/map.h"

/* The copy is what was checked. */
static const uint8_t *image(void) {
    return (const uint8_t *)PQB_BOARD_LOAD_ADDRESS;
}

const pqb_app_board pqb_board = {.flash.read = pqb_harness_flash_read,
                                 .image = image,
                                 HARNESS_APP_BOARD(SIFIVE_SHARED, SIFIVE_BLOCK_SIZE)};
