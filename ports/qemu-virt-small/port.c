#include "ports/qemu-virt/port.h"

const pqb_port pqb_this_port = {VIRT_PORT};
