/* qemu-sifive-u as the pqboot command sees it. */
#include "host/image/board/board.h"
#include "lib/format/harness.h"
#include "ports/qemu-sifive-u/layout.h"

/* clang-format off */
static const char *const arguments[] = {
    "qemu-system-riscv32", "-M", "sifive_u,start-in-flash=on",
    "-device", ("loader,force-raw=on,file=" DEVICE_ROM ",addr=" QEMU_NUMBER(SIFIVE_ROM)),
    "-drive", ("if=mtd,format=raw,file=" DEVICE_FLASH),
    "-drive", ("if=pflash,format=raw,file=" DEVICE_FUSES), NULL};
/* clang-format on */

/* The link's timeouts follow the core's timer, so an idle core must wait in real time. */
static const char *const link_arguments[] = {"-serial", "chardev:link", "-icount", "sleep=on",
                                             NULL};

static const qemu_machine machine = {
    .arguments = arguments,
    .link_arguments = link_arguments,
    .flash_size = SIFIVE_FLASH_SIZE,
    .fuses_size = HARNESS_FUSES_SIZE,
    .ram_size = SIFIVE_RAM_SIZE,
    .boot_size = SIFIVE_ROM_SIZE,
    .boot_in_rom = true,
    .app_ram = SIFIVE_APP_RAM - SIFIVE_RAM,
    .shared = SIFIVE_SHARED - SIFIVE_RAM,
    .hidden = SIFIVE_HIDDEN - SIFIVE_RAM,
    .ending = SIFIVE_ENDING - SIFIVE_RAM,
};

const board qemu_sifive_u_board = {
    .name = "qemu-sifive-u",
    .load_address = SIFIVE_LOAD,
    .header_size = SIFIVE_HEADER_SIZE,
    .layout = SIFIVE_LAYOUT,
    .flash_size = SIFIVE_FLASH_REACH,
    .erase_block = SIFIVE_SECTOR_SIZE,
    .memory_map = sifive_memory_map,
    .handoff = PQB_HANDOFF_MONITOR,
    .risks[PQB_HANDOFF_LOCKED] = "isolation fails, because the application drives the SPI flash "
                                 "and can rewrite the journal, the keys and the stored image",
    .qemu = &machine,
};
