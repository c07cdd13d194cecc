/* The sections of an application. The including script defines RAM, and one stretch of flash twice:
 * as FLASH for fetches and as CONSTANTS for loads. On most boards the two are the same.
 *
 * A section that is not named here keeps its name, and gets __start_ and __stop_ symbols. The linker
 * puts it after .text, .rodata, .data or .bss, by its flags, so each range that the start-up
 * copies or zeroes ends in a later section than those. */
#ifndef APP_ENTRY
#define APP_ENTRY _start
#endif
ENTRY(APP_ENTRY)
__stack_size = DEFINED(__stack_size) ? __stack_size : 16384;
/* Those sections keep their spacing from RAM to flash only if both copies are aligned as they are. */
__data_alignment = DEFINED(__data_alignment) ? __data_alignment : DEFINED(pqb_run_program) ? 256 : 8;

SECTIONS {
    .text : {
        /* From assembly, since gcc gives these names to C functions called reset and start. */
        KEEP(*.S.o*(.text.reset))
        KEEP(*.S.o*(.text.start))
        KEEP(*(.text.start))
        *(.text .text.*)
        . = ALIGN(ALIGNOF(.rodata)); /* so that the binary has no gap */
    } > FLASH

    .rodata ALIGN(ALIGNOF(.rodata)) + ORIGIN(CONSTANTS) - ORIGIN(FLASH)
        : AT(ADDR(.rodata) - ORIGIN(CONSTANTS) + ORIGIN(FLASH)) {
        *(.rodata .rodata.* .srodata .srodata.* .gcc_except_table .gcc_except_table.*)
        . = ALIGN(8);
    } > CONSTANTS

    .note.gnu.build-id : {
        __build_id_start = .;
        *(.note.gnu.build-id)
        __build_id_end = .;
    } > CONSTANTS

    /* The linker's own, for thread-local variables of other files. Nothing reads it. */
    .rela.dyn : { *(.rela.*) } > CONSTANTS

    .init_array : {
        __preinit_array_start = .;
        KEEP(*(.preinit_array))
        __preinit_array_end = .;
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))
        KEEP(*(.init_array .ctors))
        __init_array_end = .;
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) SORT_BY_INIT_PRIORITY(.dtors.*)))
        KEEP(*(.fini_array .dtors))
        __fini_array_end = .;
        . = ALIGN(__data_alignment);
        __data_load = .;
    } > CONSTANTS

    /* At the bottom of RAM, so that it cannot grow into data. */
    .stack (NOLOAD) : {
        __stack_bottom = .;
        . += ALIGN(__stack_size, 16);
        __stack_top = .;
    } > RAM AT > RAM

    .noinit (NOLOAD) : ALIGN(8) {
        *(.noinit .noinit.*)
    } > RAM AT > RAM

    /* With `AT > FLASH`, the sections after it would be packed in flash. */
    .data ALIGN(MAX(__data_alignment, ALIGNOF(.data)))
        : AT(__data_load - ORIGIN(CONSTANTS) + ORIGIN(FLASH)) {
        __data_start = .;
        KEEP(*(.pqb_data_start)) /* the linker passes over a section with no input */
#ifndef APP_RAM_CANNOT_RUN_CODE
        *(.ramfunc .ramfunc.*)
#endif
        *(.data .data.* .sdata .sdata.* .got .got.plt)
        . = ALIGN(8);
    } > RAM

    /* The variables of the one thread, such as errno. */
    .tdata : {
        __tls_base = .;
        *(.tdata .tdata.* .tbss .tbss.* .tcommon)
    } > RAM

    .data_end : {
        KEEP(*(.pqb_data_end))
        . = ALIGN(8);
        __data_end = .;
    } > RAM

    .bss (NOLOAD) : {
        *(.bss .bss.* .sbss .sbss.* COMMON)
    } > RAM AT > RAM

    .heap (NOLOAD) : ALIGN(16) {
        __bss_end = .;
        __heap_start = .;
    } > RAM AT > RAM
    __heap_end = ORIGIN(RAM) + LENGTH(RAM);

    .comment 0 : { *(.comment) }
    .riscv.attributes 0 : { *(.riscv.attributes) }
    .tools 0 : { *(.GCC.* .gnu.build.*) }
    /DISCARD/ : { *(.eh_frame .eh_frame_hdr .note.GNU-stack) }

    .unplaced 0 : {
        *(.ramfunc .ramfunc.*)
        INPUT_SECTION_FLAGS(SHF_TLS) *(*)
        /* These would take no memory, and are not .debug_*. */
        INPUT_SECTION_FLAGS(!SHF_ALLOC) *([!.]* .[!d]* .d[!e]* .de[!b]*)
    }
}

ASSERT(SIZEOF(.unplaced) == 0, "app.ld cannot place a section; -Wl,-Map=FILE lists it under .unplaced")
ASSERT(__data_load + (__data_end - __data_start) <= ORIGIN(CONSTANTS) + LENGTH(CONSTANTS),
       "the variables' first values do not fit in the slot")
ASSERT(__data_end - __data_start == SIZEOF(.data) ||
           LOADADDR(.data_end) - LOADADDR(.data) == ADDR(.data_end) - ADDR(.data),
       "app.ld cannot place a section that is aligned to more than __data_alignment")
