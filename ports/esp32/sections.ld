/* The sections of every program. The including script defines RAM, __stack_size, and one stretch of
 * memory twice: as CODE for fetches and as CONSTANTS for loads. On the C6 the two are the same. */
ENTRY(_start)
SECTIONS {
    .text : {
        KEEP(*(.text.start))
        *(.text .text.*)
        . = ALIGN(8);
    } > CODE

    .rodata ORIGIN(CONSTANTS) + SIZEOF(.text) : AT(LOADADDR(.text) + SIZEOF(.text)) {
        *(.rodata .rodata.* .srodata .srodata.*)
        . = ALIGN(8);
    }

    .stack (NOLOAD) : {
        __stack_bottom = .;
        . += __stack_size;
        __stack_top = .;
    } > RAM AT > RAM

    .data : AT(LOADADDR(.rodata) + SIZEOF(.rodata)) ALIGN(8) {
        __data_start = .;
        *(.data .data.* .sdata .sdata.*)
        . = ALIGN(8);
        __data_end = .;
    } > RAM
    __data_load = ADDR(.rodata) + SIZEOF(.rodata);

    .bss (NOLOAD) : {
        *(.bss .bss.* .sbss .sbss.* COMMON)
        __bss_end = .;
        *(.noinit .work .monitor)
    } > RAM AT > RAM

    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
ASSERT(__data_load + SIZEOF(.data) <= ORIGIN(CONSTANTS) + LENGTH(CONSTANTS), "the code does not fit")
