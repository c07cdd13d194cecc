/* pqboot's qemu-virt, as a board of NuttX's. */
#include <nuttx/config.h>

#include <nuttx/board.h>
#include <syslog.h>

#include "pqboot/app.h"
#include "pqboot_rtos.h"

void board_late_initialize(void) {
#ifdef CONFIG_PQBOOT_FLASH
    const int result = pqb_nuttx_register_flash();
    if (result < 0) {
        syslog(LOG_ERR, "pqboot: cannot register the flash: %d\n", result);
    }
#endif
}

#ifdef CONFIG_BOARDCTL_POWEROFF
int board_power_off(int status) {
    pqb_app_power_off();
    return 0;
}
#endif
