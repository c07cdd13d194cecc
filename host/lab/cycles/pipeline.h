/* What RV32IMAC instructions cost on the ESP32-C6's four-stage core, apart from waiting for flash.
 * docs/reference/performance.md gives the latencies and their sources. */
#ifndef PQB_HOST_LAB_CYCLES_PIPELINE_H
#define PQB_HOST_LAB_CYCLES_PIPELINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Instructions that run one after another; only the last may branch. */
typedef struct {
    uint32_t instructions;
    uint32_t cycles_falling_through;
    uint32_t cycles_leaving;
    bool reads_counter; /* one of them reads minstret */
} block_cost;

block_cost pipeline_cost(const uint8_t *code, size_t size);

#endif
