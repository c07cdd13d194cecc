/* The guest, laid out as ESP-IDF does it, for `esptool elf2image`. A chip's map.h comes first. */
ENTRY(_start)
SECTIONS {
    .flash.rodata ESP_DATA_WINDOW + 0x20020 : { *(.rodata* .srodata*) }
    .flash.text ESP_WINDOW + 0x20 : { *(.text*) . += 0x11000; LONG(0) }
    .iram0.text ESP_SRAM_CODE : { *(.entry) }
    .dram0.data ESP_SRAM + 0x1000 : { *(.data* .sdata*) }
    .rtc.data ESP_RTC_RAM : { *(.kept) }
    /DISCARD/ : { *(.eh_frame) }
}
guest_stack = ESP_SRAM + 0x4000;
