/* The addresses of QEMU's RISC-V `virt` machine, for drivers that an RTOS builds too, examples and
 * tests. C, assembly and linker scripts read it. boot.ld checks those that board.ini has too. */
#ifndef PQB_VIRT_MAP_H
#define PQB_VIRT_MAP_H

/* Flash bank 0. The hardware erases 256 KiB blocks, and the driver makes 4 KiB sectors of them.
 * Regions that differ in protection never share a block. */
#define VIRT_FLASH 0x20000000
#define VIRT_SECTOR_SIZE 0x1000
#define VIRT_BLOCK_SIZE 0x10000 /* it stands in for SPI NOR flash's large erase */
#define VIRT_WRITE_UNIT 4

#define VIRT_BOOT_SIZE 0x40000
#define VIRT_BUNDLES 0x40000
#define VIRT_TABLES 0x80000
#define VIRT_PRIMARY 0x100000
#define VIRT_SLOT_SIZE 0x180000
#define VIRT_TRAILER_SIZE 0x40000
#define VIRT_TRAILER (VIRT_FLASH + VIRT_PRIMARY + VIRT_SLOT_SIZE - VIRT_TRAILER_SIZE)
#define VIRT_SPARE_SIZE 0x10000
#define VIRT_SECONDARY 0x2C0000
#define VIRT_JOURNAL 0x440000
#define VIRT_JOURNAL_SIZE 0x8000
/* Applications are linked to run after an image header of this size. */
#define VIRT_HEADER_SIZE 0x200

/* Flash bank 1 stands in for fuses. */
#define VIRT_FUSES 0x22000000

/* RAM. The bootloader's share comes first, so that its stack cannot grow into the application's.
 * Under `locked` it is wiped at hand-off; under `monitor` it stays the monitor's. */
#define VIRT_RAM 0x80000000
#define VIRT_RAM_SIZE 0x40000
#define VIRT_BOOT_RAM 0x80000000
#define VIRT_BOOT_RAM_SIZE 0x8000
#define VIRT_APP_RAM 0x80008000
/* Retention RAM: pages shared with the application, and one that is hidden from it. */
#define VIRT_SHARED 0x8003C000
#define VIRT_SHARED_SIZE 0x3000
#define VIRT_HIDDEN 0x8003F000

/* Devices. */
#define VIRT_FINISHER 0x100000
#define VIRT_APP_DEVICES 0x101000
#define VIRT_MTIMECMP 0x2004000
#define VIRT_MTIME 0x200BFF8
#define VIRT_PCI_IO 0x3000000
#define VIRT_PLIC 0xC000000
#define VIRT_UART 0x10000000
#define VIRT_DMA_DEVICES 0x10001000 /* virtio, then fw_cfg */
#define VIRT_VIRTIO_COUNT 8
#define VIRT_FW_CFG 0x10100000
#define VIRT_PCI_CONFIG 0x30000000
/* The application's link, if the board has one: a 16550 on PCI, which has no DMA. */
#define VIRT_LINK_SLOT 0x1E
#define VIRT_LINK (VIRT_PCI_IO + 0x1000)
#define VIRT_WATCHDOG_SLOT 0x1F
#define VIRT_WATCHDOG_CONFIG (VIRT_PCI_CONFIG + VIRT_WATCHDOG_SLOT * 0x8000)
#define VIRT_WATCHDOG 0x40000000

#endif
