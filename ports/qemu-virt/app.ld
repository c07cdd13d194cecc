/* An application, which runs from the primary slot after its image header. */
#include "ports/qemu-virt/map.h"

/* For a layout file, pass the linker --defsym=__slot_size=BYTES. */
__slot_size = DEFINED(__slot_size) ? __slot_size : VIRT_SLOT_SIZE;

MEMORY {
    FLASH (rx) : ORIGIN = VIRT_FLASH + VIRT_PRIMARY + VIRT_HEADER_SIZE,
                 LENGTH = __slot_size - VIRT_TRAILER_SIZE - VIRT_HEADER_SIZE
    RAM (rwx) : ORIGIN = VIRT_APP_RAM, LENGTH = VIRT_APP_RAM_SIZE
}
REGION_ALIAS("CONSTANTS", FLASH);

#include "arch/riscv/app_sections.ld"
