/* In place of serial recovery: a device with nothing to boot stops. */
#include "ports/qemu-virt/port.h"

void virt_recover(pqb_boot *boot) {
    (void)boot;
    virt_refuse();
}
