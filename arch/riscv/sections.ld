/* The sections of a program that runs from reset. The including script defines FLASH, RAM
 * and __stack_size.
 * The stack is at the bottom of RAM, so that it cannot grow into data. */
ENTRY(_start)
SECTIONS {
    .text : {
        /* From assembly, since gcc gives these names to C functions called reset and start. */
        KEEP(*.S.o*(.text.reset)) /* what a board must do even before _start */
        KEEP(*.S.o*(.text.start))
        KEEP(*(.text.start))
        *(.text .text.* .rodata .rodata.* .srodata .srodata.*)
        . = ALIGN(8); /* as .data is, so that the binary has no gap */
    } > FLASH

    .stack (NOLOAD) : {
        __stack_bottom = .;
        . += __stack_size;
        __stack_top = .;
    } > RAM

    .noinit (NOLOAD) : ALIGN(8) {
        *(.noinit)
    } > RAM

    .data : ALIGN(8) {
        __data_start = .;
        *(.ramfunc .data .data.* .sdata .sdata.*)
        . = ALIGN(8);
        __data_end = .;
    } > RAM AT > FLASH
    __data_load = LOADADDR(.data);

    .bss (NOLOAD) : {
        *(.bss .bss.* .sbss .sbss.* COMMON)
        . = ALIGN(4);
        __bss_end = .;
    } > RAM AT > RAM

    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
