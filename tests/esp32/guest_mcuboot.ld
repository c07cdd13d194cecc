/* The guest behind the load header of MCUboot's Espressif port. A chip's map.h comes first. */
#define SEGMENT(name) LONG(ADDR(name)) LONG(LOADADDR(name)) LONG(SIZEOF(name))

ENTRY(_start)
SECTIONS {
    .header ESP_HEADER_SIZE : {
        LONG(0xACE637D3) LONG(_start)
        SEGMENT(.iram) SEGMENT(.dram) LONG(0) LONG(0) LONG(0) SEGMENT(.kept)
        . = 96;
    }
    .iram ESP_SRAM_CODE : AT(0x300) { *(.entry .text*) }
    .dram ESP_SRAM + 0x1000 : AT(0x901) { *(.rodata* .srodata* .data* .sdata*) }
    .kept ESP_RTC_RAM : AT(0xA00) { *(.kept) }
    /DISCARD/ : { *(.eh_frame) }
}
guest_stack = ESP_SRAM + 0x4000;
