/* The benchmark's one operation that is not cryptography. */
#ifndef PQB_HOST_LAB_BENCH_MONITOR_CALL_H
#define PQB_HOST_LAB_BENCH_MONITOR_CALL_H

#include "host/lab/bench/bench.h"

#define BENCH_MONITOR_CALL "monitor-call"

/* Measures an empty call, there and back, on the monitor of the default board's bootloader. */
bool bench_monitor_call(bench_result *result);

#endif
