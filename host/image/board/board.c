#include "host/image/board/board.h"

#include <stddef.h>
#include <string.h>
#include <strings.h>

#include "host/base/error.h"
#include "lib/format/harness.h"

static const char *const handoffs[PQB_HANDOFF_COUNT] = {"locked", "monitor"};

uint32_t board_image_address(const board *target) {
    return target->load_address != 0 ? target->load_address
                                     : target->flash_address + target->layout.primary.offset;
}

static bool is_in_flash(const board *target, uint32_t address) {
    return address - target->flash_address < target->flash_size;
}

bool board_boots_from_flash(const board *target) {
    return is_in_flash(target, target->boot_address);
}

bool board_has_fuses_in_flash(const board *target) {
    return target->kind != BOARD_ESPRESSIF && target->fuses_mapped &&
           is_in_flash(target, target->fuses_address);
}

pqb_layout board_own_layout(const board *target) {
    const board_regions *own = &target->regions;
    pqb_layout layout;
    memset(&layout, 0, sizeof layout);
    layout.sector_size = own->sector_size;
    layout.write_unit = own->write_unit;
    layout.erased = (uint8_t)own->erased;
    layout.primary = (pqb_region){own->primary, own->slot_size};
    layout.secondary = (pqb_region){own->secondary, own->slot_size};
    layout.trailer_size = own->trailer_size;
    layout.spare_size = own->spare_size;
    layout.bundles[0] = (pqb_region){own->bundles, own->bundle_size};
    layout.bundles[1] = (pqb_region){own->bundles + own->bundle_size, own->bundle_size};
    layout.tables = (pqb_region){own->tables, own->tables_size};
    layout.journal = (pqb_region){own->journal, own->journal_size};
    return layout;
}

bool board_has_own_layout(const board *target) {
    const pqb_layout own = board_own_layout(target);
    return layouts_equal(&target->layout, &own);
}

bool layouts_equal(const pqb_layout *a, const pqb_layout *b) {
    const size_t rest = offsetof(pqb_layout, primary); /* padding comes before it */
    return a->sector_size == b->sector_size && a->write_unit == b->write_unit &&
           a->erased == b->erased &&
           memcmp((const uint8_t *)a + rest, (const uint8_t *)b + rest, sizeof *a - rest) == 0;
}

esp_chip board_esp_chip(const board *target) {
    const board_espressif *esp = &target->esp;
    return (esp_chip){.id = (uint16_t)esp->chip_id,
                      .ram = {esp->ram, esp->ram_code, esp->ram_size},
                      .kept_ram = {esp->kept_ram, esp->kept_ram, esp->kept_ram_size},
                      .window = {esp->data_window, target->flash_address, esp->window_size},
                      .primary = target->regions.primary,
                      .loader = esp->loader,
                      .settings = esp->settings,
                      .input_pins = esp->input_pins,
                      .fastest = (esp_speed)esp->fastest};
}

void board_memory_map(const board *target, uint32_t build, pqb_memory_map *map) {
    const pqb_layout *layout = &target->layout;
    pqb_area areas[PQB_MAX_AREAS];
    uint32_t count = 0;
    for (const board_area *area = target->areas; area < target->areas + target->area_count;
         area++) {
        if (area->since <= build) {
            areas[count++] =
                (pqb_area){area->start + pqb_layout_point(layout, area->start_point),
                           area->end + pqb_layout_point(layout, area->end_point), area->kind};
        }
    }
    pqb_memory_map_set(map, areas, count, target->pmp_entries);
    map->any_entry_permits = target->any_entry_permits != 0;
}

static bool plan(const board *target, pqb_handoff handoff, bool trial, pqb_pmp *pmp) {
    pqb_memory_map map;
    board_memory_map(target, target->revision, &map);
    return pqb_pmp_plan(pmp, &map, handoff, trial);
}

bool board_expected_pmp(const board *target, pqb_handoff handoff, bool trial, pqb_pmp *pmp) {
    return plan(target, handoff, trial, pmp) ||
           FAIL(ERROR_INPUT, "%s has too few PMP entries for that hand-off", target->name);
}

uint32_t board_pmp_entries(const board *target, pqb_handoff handoff) {
    uint32_t most = 0;
    for (int trial = 0; trial <= 1; trial++) {
        pqb_pmp pmp;
        if (!plan(target, handoff, trial, &pmp)) {
            return 0;
        }
        for (uint32_t i = most; i < PQB_PMP_ENTRIES; i++) {
            most = pmp.config[i] != 0 ? i + 1 : most;
        }
    }
    return most;
}

bool board_hides_secret(const board *target) {
    if (target->kind == BOARD_ESPRESSIF || !target->fuses_mapped) {
        return true;
    }
    pqb_memory_map map;
    board_memory_map(target, target->revision, &map);
    const uint64_t end = (uint64_t)target->fuses_address + sizeof(pqb_identity);
    for (const pqb_area *area = map.areas; area < map.areas + map.count; area++) {
        if (area->kind == PQB_AREA_HIDDEN && area->start <= target->fuses_address &&
            end <= area->end) {
            return true;
        }
    }
    return false;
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
