/* qemu-virt as the pqboot command sees it. */
#include "ports/qemu-virt/host.h"

static const char *const arguments[] = {"qemu-system-riscv32", "-cpu", "sifive-e31", VIRT_ARGUMENTS,
                                        NULL};

/* The link's timeouts follow the real-time clock, which "rt" keeps from being stepped. */
const char *const virt_link_arguments[] = {
    "-device", ("pci-serial,chardev=link,addr=" QEMU_NUMBER(VIRT_LINK_SLOT)), "-rtc", "clock=rt",
    NULL};

const qemu_machine virt_machine = {
    .arguments = arguments, .app_ram = VIRT_APP_RAM - VIRT_RAM, VIRT_MACHINE};

void virt32_memory_map(const pqb_layout *layout, pqb_memory_map *map) {
    virt_memory_map(layout, VIRT_APP_RAM, map);
}

const board qemu_virt_board = {
    .name = "qemu-virt", .memory_map = virt32_memory_map, .qemu = &virt_machine, VIRT_BOARD};
