#include "firmware/bootloader/recover.h"

#include "lib/recovery/recovery.h"

bool pqb_can_recover(void) {
    return pqb_this_port.recovery != NULL;
}

void pqb_recover(pqb_boot *boot) {
    if (pqb_can_recover()) {
        pqb_recovery_serve(&boot->updater, pqb_this_port.recovery);
        pqb_this_port.reset();
    }
}
