/* The wake path: from reset into a wake program. It needs only pqb_this_port and the board's
 * description, so a port's loader can take it before it has loaded the bootloader. */
#ifndef PQBOOT_PORT_WAKE_H
#define PQBOOT_PORT_WAKE_H

#include "pqboot/port/port.h"

PQB_BEGIN_DECLS

/* Checks the wake program and starts it, if this wake may. Returns only if the boot must be full.
 */
void pqb_wake_try(const pqb_inputs *inputs);

PQB_END_DECLS

#endif
