/* The calls into the crypto library that the benchmark measures. */
#ifndef PQB_BENCH_OPERATIONS_H
#define PQB_BENCH_OPERATIONS_H

#include "bench/protocol.h"

/* Aligned, as a boot's blocks and tables are. */
typedef struct {
    bench_job job;
    _Alignas(4) uint8_t key[BENCH_BULK_SIZE];
    uint8_t message[BENCH_BULK_SIZE];
    uint8_t answer[BENCH_BULK_SIZE];
} bench_input;

/* The caller fills this in. Its algorithm and sizes are in range. */
extern bench_input input;

bench_report operation_run(void);

#endif
