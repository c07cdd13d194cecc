#include "host/board/board.h"

#include <stddef.h>
#include <strings.h>

#include "host/util/error.h"
#include "ports/qemu-virt/layout.h"

static const board qemu_virt = {"qemu-virt", VIRT_FLASH, VIRT_HEADER_SIZE, VIRT_LAYOUT};

const board *board_find(const char *name) {
    if (name == NULL || strcasecmp(name, qemu_virt.name) == 0) {
        return &qemu_virt;
    }
    FAIL(STATUS_USAGE, "unknown board '%s'; the boards are: %s", name, qemu_virt.name);
    return NULL;
}
