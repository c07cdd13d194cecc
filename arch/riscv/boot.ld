/* A bootloader's whole linker script, from the board's description. Before it includes this file, a
 * port may define any of these three. */
#include "board_description.h"

#ifndef PQB_BOARD_RAM_APPLICATION
#error "board.ini needs a [ram] section, or the port its own linker scripts"
#endif

#ifndef BOOT_RAM_SIZE
#define BOOT_RAM_SIZE (PQB_BOARD_RAM_APPLICATION - PQB_BOARD_RAM_START)
#endif
/* The link fails if a boot needs more of that RAM, not counting the services and the monitor. */
#ifndef BOOT_STAGE_SIZE
#define BOOT_STAGE_SIZE BOOT_RAM_SIZE
#endif
/* Enough for drivers that use up to a kibibyte. scripts/size finds what is needed. */
#ifndef BOOT_STACK_SIZE
#define BOOT_STACK_SIZE 5120
#endif

MEMORY {
    FLASH (rx) : ORIGIN = PQB_BOARD_BOOTLOADER_ADDRESS, LENGTH = PQB_BOARD_BOOTLOADER_SIZE
    RAM (rwx) : ORIGIN = PQB_BOARD_RAM_START, LENGTH = BOOT_RAM_SIZE
}
__stack_size = BOOT_STACK_SIZE;
__stage_size = BOOT_STAGE_SIZE;

#include "arch/riscv/boot_sections.ld"
