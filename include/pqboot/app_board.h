/* What a board gives the application's library. A port defines `pqb_board`. */
#ifndef PQBOOT_APP_BOARD_H
#define PQBOOT_APP_BOARD_H

#include "pqboot/port.h"

typedef struct {
    pqb_flash flash;
    pqb_shared *shared;
    void (*watchdog_feed)(void);
    void (*watchdog_stop)(void);
    void (*reset)(void); /* does not return */
    void (*sleep)(void); /* deep sleep, from which the board wakes through the bootloader */
    void (*console)(const void *text, uint32_t size);
} pqb_app_board;

extern const pqb_app_board pqb_board;

#endif
