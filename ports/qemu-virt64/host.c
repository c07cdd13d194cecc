/* qemu-virt64 as the pqboot command sees it. */
#include "ports/qemu-virt/host.h"
#include "ports/qemu-virt64/map.h"

static const char *const arguments[] = {"qemu-system-riscv64", "-cpu", "sifive-e51", VIRT_ARGUMENTS,
                                        NULL};

static const qemu_machine machine = {
    .arguments = arguments, .app_ram = VIRT64_APP_RAM - VIRT_RAM, VIRT_MACHINE};

static void memory_map(const pqb_layout *layout, pqb_memory_map *map) {
    virt_memory_map(layout, VIRT64_APP_RAM, map);
}

const board qemu_virt64_board = {
    .name = "qemu-virt64", .is_rv64 = true, .memory_map = memory_map, .qemu = &machine, VIRT_BOARD};
