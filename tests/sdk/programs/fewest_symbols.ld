/* A script with only what the library's start-up cannot do without. */
ENTRY(_start)
MEMORY {
    FLASH : ORIGIN = 0x20100200, LENGTH = 512K
    RAM : ORIGIN = 0x80008000, LENGTH = 208K
}
SECTIONS {
    .text : { KEEP(*(.text.start)) *(.text* .rodata* .srodata*) . = ALIGN(8); } > FLASH
    .data : { __data_start = .; *(.ramfunc .data* .sdata*) . = ALIGN(8); __data_end = .; } > RAM AT > FLASH
    .bss : { *(.bss* .sbss*) __bss_end = .; } > RAM AT > RAM
}
__data_load = LOADADDR(.data);
__stack_top = ORIGIN(RAM) + LENGTH(RAM);
