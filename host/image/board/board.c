#include "host/image/board/board.h"

#include <stddef.h>
#include <string.h>
#include <strings.h>

#include "host/base/buffer.h"
#include "host/base/error.h"

/* The first is the default. */
/* clang-format off */
#define BOARDS(X) \
    X(qemu_virt_board) \
    X(qemu_virt_small_board) \
    X(qemu_virt64_board) \
    X(qemu_sifive_u_board) \
    X(esp32c6_board) \
    X(esp32c3_board)
/* clang-format on */

#define DECLARE(symbol) extern const board symbol;
#define LIST(symbol) &(symbol),
BOARDS(DECLARE)
static const board *const boards[] = {BOARDS(LIST) NULL};

static const char *const handoffs[PQB_HANDOFF_COUNT] = {"locked", "monitor"};

const board *board_find(const char *name) {
    AUTO_BUFFER names = {0};
    for (const board *const *next = boards; *next != NULL; next++) {
        if (name == NULL || strcasecmp(name, (*next)->name) == 0) {
            return *next;
        }
        buffer_append(&names, ", ", next != boards ? 2 : 0);
        buffer_append(&names, (*next)->name, strlen((*next)->name));
    }
    FAIL(ERROR_INPUT, "unknown board '%s'; the boards are: %.*s", name, (int)names.size,
         (const char *)names.data);
    return NULL;
}

uint32_t board_image_address(const board *target) {
    return target->load_address != 0 ? target->load_address
                                     : target->flash_address + target->layout.primary.offset;
}

static bool is_listed(const uint32_t *starts, uint32_t start) {
    while (*starts != 0 && *starts != start) {
        starts++;
    }
    return *starts != 0;
}

void board_memory_map(const board *target, uint32_t build, pqb_memory_map *map) {
    target->memory_map(&target->layout, map);
    if (build != 0 || target->later_areas == NULL) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < map->count; i++) {
        if (!is_listed(target->later_areas, map->areas[i].start)) {
            map->areas[kept++] = map->areas[i];
        }
    }
    map->count = kept;
}

bool board_expected_pmp(const board *target, pqb_handoff handoff, bool trial, pqb_pmp *pmp) {
    pqb_memory_map map;
    target->memory_map(&target->layout, &map);
    return pqb_pmp_plan(pmp, &map, handoff, trial) ||
           FAIL(ERROR_INPUT, "%s has no PMP layout for that hand-off", target->name);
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
