/* qemu-sifive-u as the application's library sees it. */
#include "pqboot/app_board.h"
#include "ports/qemu-common/drivers.h"

const pqb_app_board pqb_board = {.flash.read = pqb_rig_flash_read, RIG_APP_BOARD};
