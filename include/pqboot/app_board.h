/* What a board gives the application's library. A port defines `pqb_board`. */
#ifndef PQBOOT_APP_BOARD_H
#define PQBOOT_APP_BOARD_H

#include "pqboot/flash_driver.h"
#include "pqboot/language.h"
#include "pqboot/mailbox.h"
#include "pqboot/monitor.h"

PQB_BEGIN_DECLS

/* Under the `monitor` hand-off the library leaves the drivers alone, and uses `monitor_call`. */
typedef struct {
    pqb_flash flash;
    pqb_shared *shared;
    void (*watchdog_feed)(void);
    void (*watchdog_stop)(void);
    void (*reset)(void); /* does not return */
    void (*sleep)(void); /* deep sleep, from which the board wakes through the bootloader */
    void (*console)(const void *text, uint32_t size);
    void (*power_off)(void);
    void (*fault)(void); /* resets, with a fault as the cause */
    pqb_call_function *monitor_call;
    /* Optional: keeps the trap registers and who called pqb_app_fault, under either hand-off. */
    void (*note_fault)(const void *caller);
    /* Optional: where loads find the running image's header, or NULL if they cannot. A board that
     * copies the image to RAM, or maps it, gives this. The default is in `flash.mapped`. */
    const uint8_t *(*image)(void);
} pqb_app_board;

/* The port defines it. */
extern const pqb_app_board pqb_board;

/* The members that follow from where the shared pages are. The drivers have the same names here as
 * in pqb_port, so one list of them can fill both. */
#define PQB_APP_BOARD_DEFAULTS(shared_pages)                                                       \
    .flash.layout = &((pqb_shared *)(shared_pages))->layout,                                       \
    .shared = (pqb_shared *)(shared_pages), .monitor_call = pqb_monitor_call

PQB_END_DECLS

#endif
