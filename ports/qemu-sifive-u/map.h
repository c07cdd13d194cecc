/* The addresses of QEMU's `sifive_u` machine that drivers and tests use. C, assembly and the linker
 * scripts read this file. boot.ld checks those that board.ini has too. */
#ifndef PQB_SIFIVE_MAP_H
#define PQB_SIFIVE_MAP_H

/* The SPI NOR flash, which is not in the address space. */
#define SIFIVE_SECTOR_SIZE 0x1000
#define SIFIVE_BLOCK_SIZE 0x8000 /* the spare's size, so that a swap can use it */
#define SIFIVE_PAGE_SIZE 0x100

#define SIFIVE_JOURNAL 0x18000
#define SIFIVE_JOURNAL_SIZE 0x8000

/* The image is copied to the L2 cache's memory, and runs there. */
#define SIFIVE_LOAD 0x8000000
/* The flash is a separate chip, so keys are used from a checked copy, past any slot's end. */
#define SIFIVE_KEY_RAM 0x9000000
/* Memory that stands in for a boot ROM. */
#define SIFIVE_ROM 0x20000000

/* RAM. The bootloader's share comes first, so that its stack cannot grow into the application's. */
#define SIFIVE_BOOT_RAM_SIZE 0x8F00
#define SIFIVE_ENDING 0x80008F00 /* why QEMU ended, since it has no exit status to give */
#define SIFIVE_WATCHDOG_PERIOD 0x80008F04
/* Retention RAM: pages shared with the application, and one that is hidden from it. */
#define SIFIVE_SHARED 0x8003C000
#define SIFIVE_HIDDEN 0x8003F000

/* Devices. */
#define SIFIVE_CLINT 0x2000000
#define SIFIVE_MTIMECMP 0x2004000
#define SIFIVE_WATCHDOG 0x2004008 /* the second hart's mtimecmp */
#define SIFIVE_MTIME 0x200BFF8
#define SIFIVE_TICKS_PER_SECOND 1000000
#define SIFIVE_CACHE_CONTROL 0x2010000
#define SIFIVE_DMA 0x3000000
#define SIFIVE_PLIC 0xC000000
#define SIFIVE_UART 0x10010000
#define SIFIVE_LINK 0x10011000 /* the second UART */
#define SIFIVE_SPI 0x10040000
#define SIFIVE_GPIO 0x10060000
#define SIFIVE_OTP 0x10070000
#define SIFIVE_ETHERNET 0x10090000

/* A device's register, for C. */
#define SIFIVE_WORD(address) (*(volatile uint32_t *)(uintptr_t)(address))

#endif
