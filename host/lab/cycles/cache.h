/* The ESP32-C6's flash cache, which code and data share. Its 32 KiB are the datasheet's; the lines,
 * the ways and dropping the least recently used are assumptions. */
#ifndef PQB_HOST_LAB_CYCLES_CACHE_H
#define PQB_HOST_LAB_CYCLES_CACHE_H

#include <stdint.h>

enum {
    CACHE_SIZE = 32768,
    CACHE_LINE = 32,
    CACHE_WAYS = 4,
    CACHE_SETS = CACHE_SIZE / CACHE_LINE / CACHE_WAYS,
    CACHE_MISS_CYCLES = 347,
};

/* {0} is empty. */
typedef struct {
    uint32_t tags[CACHE_SETS][CACHE_WAYS]; /* a line's number plus 1, the latest first */
} flash_cache;

/* Reads `size` bytes, at least one, and returns how many lines were missing. */
uint32_t cache_read(flash_cache *cache, uint32_t address, uint32_t size);

#endif
