/* qemu-virt-small as the pqboot command sees it. */
#include "ports/qemu-virt/host.h"

const board qemu_virt_small_board = {
    .name = "qemu-virt-small",
    VIRT_BOARD,
    .memory_map = virt32_memory_map,
    .qemu = &virt_machine,
    .risks = {[PQB_HANDOFF_MONITOR] = "it has no monitor, and would start no application"},
};
