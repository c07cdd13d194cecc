/* Runs RV32IMAC code under Unicorn, and estimates its cycles on an ESP32-C6. */
#ifndef PQB_HOST_LAB_CYCLES_TRACE_H
#define PQB_HOST_LAB_CYCLES_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "host/lab/cycles/cache.h"

typedef struct {
    uint64_t instructions;
    uint64_t core;        /* cycles, with every read of flash found in the cache */
    uint64_t code_misses; /* on the program's own instructions and constants */
    uint64_t data_misses; /* on the rest of the flash */
} cycle_count;

static inline uint64_t cycles_in_all(const cycle_count *count) {
    return count->core + CACHE_MISS_CYCLES * (count->code_misses + count->data_misses);
}

typedef struct {
    uint32_t address;
    uint32_t size;
    const void *contents; /* `size` bytes, where memory is being filled */
} trace_range;

/* Each list ends with a range of no size. */
typedef struct {
    const char *name;          /* for messages */
    const trace_range *memory; /* whole pages of 4 KiB, which start as zeros */
    const trace_range *filled;
    bool rest_is_memory;     /* any other page appears, as zeros, when it is read or written */
    trace_range code;        /* the program's own flash */
    const trace_range *data; /* other flash */
    uint32_t start;
    uint32_t end; /* which is also the return address at the start */
    uint32_t stack_pointer;
    uint32_t global_pointer;
    /* 0 counts the whole run. N counts from the N'th read of minstret to the next. */
    unsigned interval;
} trace_request;

/* The cache is empty when counting begins. */
bool trace_run(const trace_request *request, cycle_count *count);

#endif
