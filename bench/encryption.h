/* The benchmark's calls to encrypt and to agree on keys. */
#ifndef PQB_BENCH_ENCRYPTION_H
#define PQB_BENCH_ENCRYPTION_H

#include "bench/protocol.h"

/* Runs the job in `input`, whose algorithm is BENCH_CHACHA20 or a later one. */
bench_report encryption_run(void);

#endif
