/* NuttX runs from the primary slot, after the image's header. `pqboot sign` checks that it fits. */
#include <nuttx/config.h>

MEMORY {
    FLASH (rx) : ORIGIN = 0x20100200, LENGTH = 16M
    RAM (rwx) : ORIGIN = CONFIG_RAM_START, LENGTH = CONFIG_RAM_SIZE
}

SECTIONS {
    .text : {
        _stext = .;
        KEEP(*(.pqb_nuttx_start))
        *(.text .text.*)
        _etext = .;
        _srodata = .;
        *(.rodata .rodata.* .srodata .srodata.*)
        _erodata = .;
        . = ALIGN(4);
        _sinit = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        _einit = .;
    } > FLASH

    .tdata : {
        _stdata = .;
        *(.tdata .tdata.*)
        _etdata = .;
    } > FLASH

    .tbss : {
        _stbss = .;
        *(.tbss .tbss.* .tcommon)
        _etbss = .;
    } > FLASH

    .data : ALIGN(8) {
        _sdata = .;
        *(.ramfunc .data .data.* .sdata .sdata.*)
        . = ALIGN(4);
        _edata = .;
    } > RAM AT > FLASH
    _eronly = LOADADDR(.data);

    /* The idle task's stack follows, and then the heap. */
    .bss (NOLOAD) : {
        _sbss = .;
        *(.bss .bss.* .sbss .sbss.* COMMON)
        . = ALIGN(32);
        _ebss = .;
    } > RAM AT > RAM
}
