#include "host/lab/cycles/cache.h"

#include <stdbool.h>

static bool read_line(flash_cache *cache, uint32_t line) {
    uint32_t *set = cache->tags[line % CACHE_SETS];
    uint32_t moved = line + 1;
    for (unsigned way = 0; way < CACHE_WAYS; way++) {
        const uint32_t found = set[way];
        set[way] = moved;
        if (found == line + 1) {
            return true;
        }
        moved = found;
    }
    return false;
}

uint32_t cache_read(flash_cache *cache, uint32_t address, uint32_t size) {
    uint32_t misses = 0;
    for (uint32_t line = address / CACHE_LINE; line <= (address + size - 1) / CACHE_LINE; line++) {
        misses += !read_line(cache, line);
    }
    return misses;
}
