/* The cost of one call on an RV32 core. */
#ifndef PQB_BENCH_MEASURE_H
#define PQB_BENCH_MEASURE_H

#include <stdint.h>

enum {
    MEASURE_STACK_LIMIT = 32768
};

typedef struct {
    uint32_t instructions; /* retired, from the call to the return */
    uint32_t stack;        /* bytes down to the lowest word written; at most MEASURE_STACK_LIMIT */
} measurement;

measurement measure(void (*function)(void));

#endif
