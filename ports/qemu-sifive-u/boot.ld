#include "ports/qemu-sifive-u/map.h"

#define BOOT_RAM_SIZE SIFIVE_BOOT_RAM_SIZE
#include "ports/qemu-common/boot.ld"
