/* qemu-virt-small as the pqboot command sees it. */
#include "host/board/board.h"
#include "ports/qemu-virt/areas.h"
#include "ports/qemu-virt/layout.h"

const board qemu_virt_small_board = {
    .name = "qemu-virt-small",
    .flash_address = VIRT_FLASH,
    .header_size = VIRT_HEADER_SIZE,
    .layout = VIRT_LAYOUT,
    .memory_map = virt_memory_map,
    .risks = {[PQB_HANDOFF_MONITOR] = "it has no monitor, and would start no application"},
};
