/* Measures the device's crypto library on the emulated RV32IMAC core. */
#ifndef PQB_HOST_LAB_BENCH_BENCH_H
#define PQB_HOST_LAB_BENCH_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "host/lab/cycles/trace.h"

#define BENCH_BASE_ISA "rv32imac"
#define BENCH_ISAS BENCH_BASE_ISA ", rv32imac_zbb or rv32imac_zbkb_zknh"

enum {
    BENCH_MAX_KEYS = 200,
    BENCH_MESSAGE_SIZE = 32, /* what each signature signs, with an empty context */
};

typedef struct {
    size_t count;    /* up to BENCH_MAX_KEYS; 0 for each operation's usual number */
    bool fresh;      /* random keys and messages; otherwise fixed seeds, so that figures repeat */
    const char *isa; /* one of BENCH_ISAS; NULL for the first */
    bool trace;      /* estimate cycles too, if the ISA is the first, as the ESP32-C6's is */
} bench_options;

typedef struct {
    const char *name;
    size_t count;                          /* of keys; 1 for a bulk operation */
    uint32_t instructions[BENCH_MAX_KEYS]; /* for each key */
    uint32_t mean;                         /* of those, rounded */
    uint32_t bytes;                        /* that a bulk operation processes; otherwise 0 */
    uint32_t stack;                        /* the deepest over all keys, in bytes */
    uint32_t ram;                          /* the stack, plus the caller's work area or state */
    uint32_t tables;    /* bytes of prepared key or signing cache in flash, or 0 */
    cycle_count cycles; /* of the first key, with `core` scaled to the mean; zeros if not traced */
} bench_result;

/* The name of the index'th operation, such as "mldsa44-verify"; NULL after the last. */
const char *bench_name(size_t index);

/* Runs `count` operations, and fills one result for each. Operations of one algorithm share their
 * keys. Fails for an unknown name, or if the device's answer differs from OpenSSL's. */
bool bench_run(const char *const *names, size_t count, bench_options options,
               bench_result *results);

#endif
