#include "ports/qemu-virt/port.h"

const pqb_port pqb_this_port = {HARNESS_BLOCKS(VIRT_BLOCK_SIZE), VIRT_PORT, HARNESS_WATCHDOG_CALLS,
                                .recovery = &pqb_harness_serial};
