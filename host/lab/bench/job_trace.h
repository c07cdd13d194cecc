/* Estimates the cycles of one of the benchmark's jobs. */
#ifndef PQB_HOST_LAB_BENCH_JOB_TRACE_H
#define PQB_HOST_LAB_BENCH_JOB_TRACE_H

#include "host/lab/cycles/trace.h"

/* `job` is a bench_job with its three parts after it. What a boot reads from flash counts as flash:
 * the code, public keys and their tables, a hash's bulk input, and the root key's signature. */
bool bench_trace_job(const char *firmware, const uint8_t *job, cycle_count *count);

#endif
