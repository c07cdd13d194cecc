/* Measures the device's crypto library on the emulated RV32IMAC core. */
#ifndef PQB_HOST_BENCH_H
#define PQB_HOST_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BENCH_MAX_KEYS = 200,
    BENCH_MESSAGE_SIZE = 32, /* what each signature signs, with an empty context */
};

typedef struct {
    size_t count; /* up to BENCH_MAX_KEYS; 0 for each operation's usual number */
    bool fresh;   /* random keys and messages; otherwise fixed seeds, so that figures repeat */
} bench_keys;

typedef struct {
    const char *name;
    size_t count;                          /* of keys; 1 for a bulk operation */
    uint32_t instructions[BENCH_MAX_KEYS]; /* for each key */
    uint32_t mean;                         /* of those, rounded */
    uint32_t bytes;                        /* that a bulk operation processes; otherwise 0 */
    uint32_t stack;                        /* the deepest over all keys, in bytes */
    uint32_t ram;                          /* the stack, plus the caller's work area or state */
    uint32_t tables; /* bytes of prepared key or signing cache in flash, or 0 */
} bench_result;

/* The name of the index'th operation, such as "mldsa44-verify"; NULL after the last. */
const char *bench_name(size_t index);

/* Runs `count` operations, and fills one result for each. Operations of one algorithm share their
 * keys. Fails for an unknown name, or if the device's answer differs from OpenSSL's. */
bool bench_run(const char *const *names, size_t count, bench_keys keys, bench_result *results);

#endif
