/* An application, which runs from the bootloader's copy of it, after its image header. */
#include "ports/qemu-sifive-u/map.h"

/* For a layout file, pass the linker --defsym=__slot_size=BYTES. */
__slot_size = DEFINED(__slot_size) ? __slot_size : SIFIVE_SLOT_SIZE;

MEMORY {
    FLASH (rx) : ORIGIN = SIFIVE_LOAD + SIFIVE_HEADER_SIZE,
                 LENGTH = __slot_size - SIFIVE_TRAILER_SIZE - SIFIVE_HEADER_SIZE
    RAM (rwx) : ORIGIN = SIFIVE_APP_RAM, LENGTH = SIFIVE_SHARED - SIFIVE_APP_RAM
}
REGION_ALIAS("CONSTANTS", FLASH);

#include "arch/riscv/app_sections.ld"
