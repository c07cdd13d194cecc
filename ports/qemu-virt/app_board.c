/* QEMU's `virt` machine as the application's library sees it. */
#include "pqboot/app_board.h"
#include "ports/qemu-common/drivers.h"
#include "ports/qemu-virt/map.h"

const pqb_app_board pqb_board = {.flash.mapped = (const uint8_t *)VIRT_FLASH,
                                 HARNESS_APP_BOARD(VIRT_SHARED, VIRT_BLOCK_SIZE)};
