/* The bootloader. The link fails if a boot outgrows 16 KiB, or the services and monitor 36 KiB. */
#include "ports/qemu-sifive-u/map.h"

MEMORY {
    FLASH (rx) : ORIGIN = SIFIVE_ROM, LENGTH = SIFIVE_ROM_SIZE
    RAM (rwx) : ORIGIN = SIFIVE_RAM, LENGTH = SIFIVE_BOOT_RAM_SIZE
}
__stack_size = 4224;
__stage_size = SIFIVE_BOOT_STAGE_SIZE;
EXTERN(pqb_sifive_reset)

#include "arch/riscv/boot_sections.ld"
