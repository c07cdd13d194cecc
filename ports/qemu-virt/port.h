/* qemu-virt as the bootloader's core sees it. */
#ifndef PQB_VIRT_PORT_H
#define PQB_VIRT_PORT_H

#include "core/context.h"
#include "ports/qemu-virt/drivers.h"
#include "ports/qemu-virt/rig.h"

#define VIRT_HIDDEN_PAGE ((virt_hidden *)VIRT_HIDDEN)
#define VIRT_SHARED_PAGES ((pqb_shared *)VIRT_SHARED)

extern const pqb_port virt_port;

pqb_inputs virt_read_inputs(void);

/* What the board does after a boot that starts no application. */
_Noreturn void virt_recover(pqb_boot *boot);

#endif
