/* NuttX's resets, each with the cause that the bootloader should see. */
#include <nuttx/config.h>

#include "pqboot/app.h"

int __wrap_board_reset(int status);

/* Both a crash and boardctl(BOARDIOC_RESET) end here. */
int __wrap_board_reset(int status) {
    if (status == CONFIG_BOARD_ASSERT_RESET_VALUE) {
        pqb_app_fault();
    }
    pqb_app_restart();
    return 0;
}
