/* In place of serial recovery: a device with nothing to boot stops. */
#include "firmware/bootloader/recover.h"

bool pqb_can_recover(void) {
    return false;
}

void pqb_recover(pqb_boot *boot) {
    (void)boot;
}
