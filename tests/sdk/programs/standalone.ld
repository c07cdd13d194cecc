ENTRY(_start)
MEMORY {
    rom : ORIGIN = 0x20100200, LENGTH = 512K
    ram : ORIGIN = 0x80008000, LENGTH = 208K
}
SECTIONS {
    .text : { KEEP(*(.entry)) *(.text* .rodata* .srodata*) . = ALIGN(8); } > rom
    .data : { data_start = .; *(.ramfunc .data* .sdata*) data_end = .; } > ram AT > rom
    .bss : { *(.bss* .sbss*) bss_end = .; } > ram AT > ram
}
data_load = LOADADDR(.data);
stack_top = ORIGIN(ram) + LENGTH(ram);
harness_shared_pages = 0x8003C000;
