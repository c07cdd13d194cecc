/* In place of serial recovery: a device with nothing to boot stops. */
#include "ports/qemu-common/port.h"

void rig_recover(pqb_boot *boot) {
    (void)boot;
    rig_refuse();
}
