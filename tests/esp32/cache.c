/* The flash's window: its MMU, and a cache that keeps a line until it is dropped or invalidated,
 * whatever has happened to the flash or the MMU since. */
#include "host/lab/cycles/cache.h"

#include <string.h>

#include "tests/esp32/model.h"

enum {
    WINDOW_SIZE = 256 * PAGE_SIZE,
    INDEXED_VALID = 1 << 9,
    TABLE_INVALID = 1 << 8,
    /* A miss was measured at 347 cycles, of which a dual read at 80 MHz explains 304. */
    MISS_CYCLES = CACHE_MISS_CYCLES - 304,
};

/* What the core sees. Unicorn translates code before the model hears of the fetch, so lines that
 * are not in the cache hold what a miss would bring. */
static _Alignas(4096) uint8_t view[WINDOW_SIZE];
static flash_cache lines;
static bool has_run_code;

uint8_t *cache_view(void) {
    return view;
}

static uint32_t flash_offset(uint32_t offset) {
    return ((model.digital.mmu[offset / PAGE_SIZE] - 1) * PAGE_SIZE + offset % PAGE_SIZE) %
           FLASH_SIZE;
}

static bool is_mapped(uint32_t offset) {
    return model.digital.mmu[offset / PAGE_SIZE] != 0;
}

static bool is_cached(uint32_t offset) {
    const uint32_t line = offset / CACHE_LINE;
    bool found = false;
    for (size_t way = 0; way < CACHE_WAYS; way++) {
        found = found || lines.tags[line % CACHE_SETS][way] == line + 1;
    }
    return found;
}

/* Only fetches need this, and a campaign ends at the first from the window. */
static void refresh(uint32_t start, uint32_t size) {
    if (glitch_is_on()) {
        return;
    }
    for (uint32_t page = start / PAGE_SIZE * PAGE_SIZE; page < start + size; page += PAGE_SIZE) {
        for (uint32_t at = page; is_mapped(page) && at < page + PAGE_SIZE; at += CACHE_LINE) {
            if (at + CACHE_LINE > start && at < start + size && !is_cached(at)) {
                memcpy(view + at, model.flash + flash_offset(at), CACHE_LINE);
            }
        }
    }
}

void cache_reset(void) {
    lines = (flash_cache){0};
}

void cache_invalidate(uint32_t offset, uint32_t size) {
    for (size_t set = 0; set < CACHE_SETS; set++) {
        for (size_t way = 0; way < CACHE_WAYS; way++) {
            const uint32_t end = lines.tags[set][way] * CACHE_LINE;
            if (end > offset && end - CACHE_LINE < offset + size) {
                lines.tags[set][way] = 0;
            }
        }
    }
    refresh(offset, size);
    if (has_run_code && model.state == RUNNING) {
        has_run_code = false;
        model.state = REMAPPED;
    }
}

void cache_map(uint32_t entry, uint32_t page_plus_1) {
    model.digital.mmu[entry] = page_plus_1;
    refresh(entry * PAGE_SIZE, PAGE_SIZE);
}

void cache_access(uint32_t offset, uint32_t size, bool fetches) {
    has_run_code = has_run_code || fetches;
    for (uint32_t at = offset / CACHE_LINE * CACHE_LINE; at < offset + size; at += CACHE_LINE) {
        require(model.digital.cache_enabled && is_mapped(at) &&
                    (REGISTER(model.chip->cache_buses) & (fetches ? 1 : 2)) == 0,
                "the window is read at 0x%x while the cache, its bus or that page is off", at);
        if (cache_read(&lines, at, 1) != 0) {
            spi_read(0, flash_offset(at), view + at, CACHE_LINE);
            spend(ON_FLASH_READ, (uint64_t)MISS_CYCLES * model.cycle_ticks);
        }
    }
}

bool cache_is_ready(void) {
    for (size_t set = 0; set < CACHE_SETS; set++) {
        for (size_t way = 0; way < CACHE_WAYS; way++) {
            const uint32_t at = (lines.tags[set][way] - 1) * CACHE_LINE;
            if (lines.tags[set][way] != 0 &&
                (!is_mapped(at) ||
                 memcmp(view + at, model.flash + flash_offset(at), CACHE_LINE) != 0)) {
                return false;
            }
        }
    }
    return model.digital.cache_enabled && (REGISTER(model.chip->cache_buses) & 3) == 0;
}

static uint32_t indexed_entry(uint32_t base) {
    require(REGISTER(base + 4) < model.chip->mmu_entries, "the MMU has no such entry");
    return REGISTER(base + 4);
}

static void index_read(uint32_t base, uint32_t offset) {
    if (offset == 0) {
        const uint32_t entry = model.digital.mmu[indexed_entry(base)];
        REGISTER(base) = entry == 0 ? 0 : (entry - 1) | INDEXED_VALID;
    }
}

static void index_written(uint32_t base, uint32_t offset, uint32_t old) {
    (void)old;
    const uint32_t value = REGISTER(base);
    require(field(REGISTER(base + 8), 4, 3) == 0, "pages of under 64 KiB are not modelled");
    if (offset == 0) {
        require(value < 2 * INDEXED_VALID, "an encrypted page is not modelled");
        cache_map(indexed_entry(base), (value & INDEXED_VALID) != 0 ? field(value, 8, 0) + 1 : 0);
    }
}

static void table_read(uint32_t base, uint32_t offset) {
    const uint32_t entry = model.digital.mmu[offset / 4];
    REGISTER(base + offset) = entry == 0 ? TABLE_INVALID : entry - 1;
}

static void table_written(uint32_t base, uint32_t offset, uint32_t old) {
    (void)old;
    const uint32_t value = REGISTER(base + offset);
    cache_map(offset / 4, (value & TABLE_INVALID) != 0 ? 0 : field(value, 7, 0) + 1);
}

const block_rules mmu_index_rules = {index_read, index_written};
const block_rules mmu_table_rules = {table_read, table_written};
