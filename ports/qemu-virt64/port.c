#include "ports/qemu-virt/port.h"

/* The portable C on RV64IMAC, as `pqboot run` counts it. */
static const uint32_t sha512_rate = 808;
static const pqb_check_costs streamed = {5160000, 2371000, 4055000, 7072000};
static const pqb_check_costs prepared = {1175000, 464000, 580000, 819000};

static const pqb_cost_model costs = {
    .base = 215000,
    .warm = 22000,
    .seal = 51500,
    .bytewise_copy = 6,
    .poly1305_rate = 145,
    .sha256_rate = 1413,
    .sha512_rate = &sha512_rate,
    .checks = {&streamed, &prepared},
};

const pqb_port pqb_this_port = {HARNESS_BLOCKS(VIRT_BLOCK_SIZE), VIRT_PORT, HARNESS_WATCHDOG_CALLS,
                                .costs = &costs, .recovery = &pqb_harness_serial};
