/* Where qemu-virt64 differs from qemu-virt: wider registers need a deeper stack. */
#ifndef PQB_VIRT64_MAP_H
#define PQB_VIRT64_MAP_H

#include "ports/qemu-virt/map.h"

#define VIRT64_BOOT_RAM_SIZE 0x9000
#define VIRT64_APP_RAM 0x80009000

#endif
