/* The PMP planner, against a reading of the registers as the privileged specification gives it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "host/image/board/board.h"
#include "lib/format/wake_program.h"
#include "ports/qemu-virt/map.h"
#include "tests/support/boards.h"

enum {
    R = PQB_ACCESS_READ,
    W = PQB_ACCESS_WRITE,
    X = PQB_ACCESS_EXECUTE,
    MODE = 0x18,
    SPACE = 256, /* the random maps lie below this address */
};

static bool matches(const pqb_pmp *pmp, unsigned i, uint32_t address) {
    const uint32_t word = address >> 2;
    if ((pmp->config[i] & MODE) == PQB_PMP_TOR) {
        return word >= (i > 0 ? pmp->address[i - 1] : 0) && word < pmp->address[i];
    }
    const uint32_t ignored = pmp->address[i] ^ (pmp->address[i] + 1);
    return (pmp->config[i] & MODE) == PQB_PMP_NAPOT &&
           (word | ignored) == (pmp->address[i] | ignored);
}

/* What the hardware allows the application. No two entries may match. */
static unsigned allowed(const pqb_pmp *pmp, pqb_handoff handoff, uint32_t address) {
    const bool machine_mode = handoff == PQB_HANDOFF_LOCKED;
    unsigned access = machine_mode ? R | W | X : 0;
    unsigned matching = 0;
    for (unsigned i = 0; i < PQB_PMP_ENTRIES; i++) {
        if (matches(pmp, i, address) && (!machine_mode || (pmp->config[i] & PQB_PMP_LOCKED) != 0)) {
            access = pmp->config[i] & (R | W | X);
            matching++;
        }
    }
    assert_in_range(matching, 0, 1);
    return access;
}

static unsigned entries_used(const pqb_pmp *pmp) {
    unsigned used = PQB_PMP_ENTRIES;
    while (used > 0 && pmp->config[used - 1] == 0 && pmp->address[used - 1] == 0) {
        used--;
    }
    return used;
}

static void qemu_virt_gives_each_place_its_access(void **state) {
    (void)state;
    static const struct {
        uint32_t address;
        unsigned access[PQB_HANDOFF_COUNT];
    } places[] = {
        {VIRT_FINISHER, {R | W | X, 0}},
        {VIRT_MTIME, {R | W | X, R | W}},
        {VIRT_LINK, {R | W | X, R | W}},
        {VIRT_UART, {R | W | X, R | W}},
        {VIRT_DMA_DEVICES, {0, 0}},
        {VIRT_FW_CFG, {0, 0}},
        {VIRT_FLASH, {R | X, 0}},
        {VIRT_FLASH + VIRT_TABLES, {R | X, 0}},
        {VIRT_FLASH + VIRT_PRIMARY, {R | X, R | X}},
        {VIRT_FLASH + VIRT_PRIMARY + VIRT_SLOT_SIZE - 4, {R | W, R}},
        {VIRT_FLASH + VIRT_SECONDARY, {R | W, R}},
        {VIRT_FLASH + VIRT_JOURNAL, {0, 0}},
        {VIRT_FUSES, {0, 0}},
        {VIRT_WATCHDOG_CONFIG - 4, {0, 0}},
        {VIRT_WATCHDOG_CONFIG, {R | W | X, 0}},
        {VIRT_APP_RAM - 4, {R | W | X, 0}},
        {VIRT_APP_RAM, {R | W | X, R | W}},
        {VIRT_HIDDEN - 4, {R | W | X, R | W}},
        {VIRT_HIDDEN, {0, 0}},
    };
    for (unsigned variant = 0; variant < 2 * PQB_HANDOFF_COUNT; variant++) {
        const pqb_handoff handoff = (pqb_handoff)(variant / 2);
        const bool trial = variant % 2 != 0;
        pqb_pmp pmp;
        assert_true(board_expected_pmp(board_named(NULL), handoff, trial, &pmp));
        assert_in_range(entries_used(&pmp), 1, 8);
        for (size_t i = 0; i < sizeof places / sizeof places[0]; i++) {
            const bool backup = trial && places[i].address == VIRT_FLASH + VIRT_SECONDARY;
            assert_int_equal(allowed(&pmp, handoff, places[i].address),
                             backup ? R : places[i].access[handoff]);
        }
    }
}

static uint32_t next_random(uint32_t *seed, uint32_t limit) {
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 16) % limit;
}

static pqb_memory_map map_of(const pqb_area *areas, uint32_t count) {
    pqb_memory_map map;
    pqb_memory_map_set(&map, areas, count, PQB_PMP_ENTRIES);
    return map;
}

static pqb_memory_map random_map(uint32_t *seed) {
    pqb_area areas[8];
    const uint32_t count = 1 + next_random(seed, 8);
    for (uint32_t i = 0, at = 0; i < count; at = areas[i++].end) {
        const uint32_t start = at + 4 * next_random(seed, 3);
        const uint32_t size = 4 + 4 * next_random(seed, 4);
        areas[i] =
            (pqb_area){start, start + size, (pqb_area_kind)next_random(seed, PQB_AREA_KINDS)};
    }
    return map_of(areas, count);
}

static const pqb_area *area_at(const pqb_memory_map *map, uint32_t address) {
    for (uint32_t i = 0; i < map->count; i++) {
        if (address >= map->areas[i].start && address < map->areas[i].end) {
            return &map->areas[i];
        }
    }
    return NULL;
}

static void random_maps_are_enforced_exactly(void **state) {
    (void)state;
    for (uint32_t round = 0, seed = 1; round < 4000; round++) {
        const pqb_handoff handoff = (pqb_handoff)(round % 2);
        const bool locked = handoff == PQB_HANDOFF_LOCKED;
        const bool trial = round % 4 >= 2;
        pqb_memory_map map = random_map(&seed);
        pqb_pmp pmp;
        assert_true(pqb_pmp_plan(&pmp, &map, handoff, trial));
        for (uint32_t address = 0; address < SPACE; address += 4) {
            const pqb_area *area = area_at(&map, address);
            const unsigned unmapped = locked ? R | W | X : 0;
            assert_int_equal(allowed(&pmp, handoff, address),
                             area != NULL ? pqb_area_access(area->kind, handoff, trial) : unmapped);
        }
        /* An unlocked entry below a locked one could override it. */
        const unsigned used = entries_used(&pmp);
        for (unsigned i = 0; i < used; i++) {
            assert_int_equal(pmp.config[i] & PQB_PMP_LOCKED, locked ? PQB_PMP_LOCKED : 0);
        }
        map.pmp_entries = used;
        assert_true(pqb_pmp_plan(&pmp, &map, handoff, trial));
        map.pmp_entries = used - 1;
        assert_false(pqb_pmp_plan(&pmp, &map, handoff, trial));
    }
}

static unsigned wake_access(const pqb_area *area, pqb_handoff handoff) {
    if (area == NULL) {
        return handoff == PQB_HANDOFF_LOCKED ? R | W | X : 0;
    }
    const bool is_open = area->kind == PQB_AREA_APP_RAM || area->kind == PQB_AREA_APP_DEVICES;
    return is_open ? pqb_area_access(area->kind, handoff, false) : 0;
}

static void a_wake_program_gets_its_own_code_and_no_flash(void **state) {
    (void)state;
    for (uint32_t round = 0, seed = 3; round < 4000; round++) {
        const pqb_handoff handoff = (pqb_handoff)(round % 2);
        pqb_memory_map map = random_map(&seed);
        pqb_area *home = &map.areas[next_random(&seed, map.count)];
        home->kind = PQB_AREA_APP_RAM;
        map.areas[map.count++] = (pqb_area){SPACE - 8, SPACE, PQB_AREA_HIDDEN};
        const pqb_wake_ram ram = {.address = home->start};
        const uint32_t size = 4 + next_random(&seed, home->end - home->start - 3);
        pqb_pmp pmp;
        assert_true(pqb_wake_plan(&pmp, &map, handoff, &ram, size));
        for (uint32_t address = 0; address < SPACE; address += 4) {
            const bool is_code =
                handoff == PQB_HANDOFF_MONITOR && address - ram.address < size / 4 * 4;
            assert_int_equal(allowed(&pmp, handoff, address),
                             is_code ? R | X : wake_access(area_at(&map, address), handoff));
        }
    }
}

static void the_monitor_accepts_the_memory_that_the_pmp_allows(void **state) {
    (void)state;
    for (uint32_t round = 0, seed = 2; round < 20000; round++) {
        const pqb_memory_map map = random_map(&seed);
        const uint32_t start = next_random(&seed, 64);
        const uint32_t size = next_random(&seed, 24);
        const uint8_t access = round % 2 != 0 ? R : R | W;
        pqb_pmp pmp;
        assert_true(pqb_pmp_plan(&pmp, &map, PQB_HANDOFF_MONITOR, false));
        bool expected = true;
        for (uint32_t at = start; at < start + size; at++) {
            expected = expected && (allowed(&pmp, PQB_HANDOFF_MONITOR, at) & access) == access &&
                       area_at(&map, at)->kind != PQB_AREA_APP_DEVICES;
        }
        assert_int_equal(pqb_memory_allows(&map, start, size, access), expected);
    }
}

static void ranges_that_wrap_or_exceed_32_bits_are_refused(void **state) {
    (void)state;
    const pqb_area area = {VIRT_APP_RAM, VIRT_HIDDEN, PQB_AREA_APP_RAM};
    const pqb_memory_map map = map_of(&area, 1);
    const uintptr_t ram = VIRT_APP_RAM;
    const uintptr_t high = UINTPTR_MAX / 2 + 1;
    assert_true(pqb_memory_allows(&map, ram, 16, R));
    assert_false(pqb_memory_allows(&map, ram + 32, UINTPTR_MAX - 15, R));
    assert_false(pqb_memory_allows(&map, UINTPTR_MAX, ram + 16, R));
    assert_false(pqb_memory_allows(&map, ram + high, 16, R));
    assert_false(pqb_memory_allows(&map, ram, 16 + high, R));
}

static void invalid_maps_and_handoffs_are_refused(void **state) {
    (void)state;
    static const pqb_area second_areas[] = {
        {32, 48, PQB_AREA_HIDDEN}, /* valid */
        {28, 48, PQB_AREA_HIDDEN}, {0, 16, PQB_AREA_HIDDEN},  {32, 32, PQB_AREA_HIDDEN},
        {48, 32, PQB_AREA_HIDDEN}, {34, 48, PQB_AREA_HIDDEN}, {32, 47, PQB_AREA_HIDDEN},
        {32, 48, PQB_AREA_KINDS},
    };
    for (size_t i = 0; i < sizeof second_areas / sizeof second_areas[0]; i++) {
        const pqb_memory_map map = {.areas = {{16, 32, PQB_AREA_IMAGE}, second_areas[i]},
                                    .count = 2,
                                    .pmp_entries = PQB_PMP_ENTRIES};
        pqb_pmp pmp;
        assert_int_equal(pqb_pmp_plan(&pmp, &map, PQB_HANDOFF_LOCKED, false), i == 0);
        assert_false(pqb_pmp_plan(&pmp, &map, PQB_HANDOFF_COUNT, false));
    }
}

static void a_map_with_too_many_areas_is_refused(void **state) {
    (void)state;
    pqb_area areas[PQB_MAX_AREAS + 1];
    for (uint32_t i = 0; i <= PQB_MAX_AREAS; i++) {
        areas[i] = (pqb_area){16 * i, 16 * i + 16, PQB_AREA_HIDDEN};
    }
    for (uint32_t count = PQB_MAX_AREAS; count <= PQB_MAX_AREAS + 1; count++) {
        const pqb_memory_map map = map_of(areas, count);
        pqb_pmp pmp;
        assert_int_equal(pqb_pmp_plan(&pmp, &map, PQB_HANDOFF_LOCKED, false),
                         count == PQB_MAX_AREAS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(qemu_virt_gives_each_place_its_access),
        cmocka_unit_test(random_maps_are_enforced_exactly),
        cmocka_unit_test(a_wake_program_gets_its_own_code_and_no_flash),
        cmocka_unit_test(the_monitor_accepts_the_memory_that_the_pmp_allows),
        cmocka_unit_test(ranges_that_wrap_or_exceed_32_bits_are_refused),
        cmocka_unit_test(invalid_maps_and_handoffs_are_refused),
        cmocka_unit_test(a_map_with_too_many_areas_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
