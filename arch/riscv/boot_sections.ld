/* The bootloader's sections. Beside what sections.ld needs, the including script defines
 * __stage_size: how much of RAM a boot may use, before the services and the monitor. */
#include "arch/riscv/sections.ld"

SECTIONS {
    .work (NOLOAD) : ALIGN(8) {
        __work_start = .;
        *(.work)
        *(.monitor)
    } > RAM AT > RAM
}

pqb_program_trap = pqb_stop_fault;
pqb_program_end = pqb_stop_power_off;

__returns_from = ORIGIN(FLASH) & ~0xFFF;
__returns_below = ALIGN(ORIGIN(FLASH) + LENGTH(FLASH), 0x1000);

__boot_ram_start = ORIGIN(RAM);
__boot_ram_end = ORIGIN(RAM) + LENGTH(RAM);
__stage_end = __work_start + __scratch_size;
ASSERT(__stage_end - __boot_ram_start <= __stage_size, "the boot stage has outgrown its RAM")
ASSERT(LENGTH(RAM) % 256 == 0, "the hand-off wipes RAM in steps of up to 256 bytes")
