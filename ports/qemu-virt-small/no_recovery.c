/* In place of serial recovery: a device with nothing to boot stops. */
#include "ports/qemu-common/port.h"

void pqb_harness_recover(pqb_boot *boot) {
    (void)boot;
    pqb_harness_refuse();
}
