#include "host/board/board.h"

#include <stddef.h>
#include <strings.h>

#include "host/util/error.h"
#include "ports/qemu-virt/areas.h"
#include "ports/qemu-virt/layout.h"

static const board qemu_virt = {"qemu-virt", VIRT_FLASH, VIRT_HEADER_SIZE, VIRT_LAYOUT,
                                &virt_memory_map};

static const char *const handoffs[PQB_HANDOFF_COUNT] = {"locked", "monitor"};

const board *board_find(const char *name) {
    if (name == NULL || strcasecmp(name, qemu_virt.name) == 0) {
        return &qemu_virt;
    }
    FAIL(STATUS_USAGE, "unknown board '%s'; the boards are: %s", name, qemu_virt.name);
    return NULL;
}

bool board_expected_pmp(const board *target, pqb_handoff handoff, bool trial, pqb_pmp *pmp) {
    return pqb_pmp_plan(pmp, target->memory_map, handoff, trial) ||
           FAIL(STATUS_USAGE, "%s has no PMP layout for that hand-off", target->name);
}

const char *handoff_name(unsigned handoff) {
    return handoff < PQB_HANDOFF_COUNT ? handoffs[handoff] : NULL;
}

bool handoff_parse(const char *name, pqb_handoff *handoff) {
    for (unsigned i = 0; i < PQB_HANDOFF_COUNT; i++) {
        if (strcasecmp(name, handoffs[i]) == 0) {
            *handoff = (pqb_handoff)i;
            return true;
        }
    }
    return false;
}
