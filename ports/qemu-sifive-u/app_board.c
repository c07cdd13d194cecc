/* qemu-sifive-u as the application's library sees it. */
#include "pqboot/app_board.h"
#include "ports/qemu-common/drivers.h"
#include "ports/qemu-sifive-u/map.h"

const pqb_app_board pqb_board = {.flash.read = pqb_harness_flash_read,
                                 HARNESS_APP_BOARD(SIFIVE_SHARED)};
