/* qemu-sifive-u as the bootloader sees it. */
#include "ports/qemu-common/port.h"
#include "ports/qemu-sifive-u/map.h"

enum {
    DMA_CHANNELS = 4,
    DMA_STRIDE = 0x1000,
};

/* A prepared key is also checked against its seal as it is read. */
static const pqb_check_costs prepared = {824000, 433000, 602000, 925000};
static const pqb_cost_model costs = {.base = 165000,
                                     .read_rate = 7,
                                     .checks = {&pqb_streamed_costs, &prepared},
                                     PQB_RV32_KERNEL_COSTS};

/* The fuses are not in the address space either. This copy is wiped or hidden at the hand-off. */
static union {
    pqb_identity fields;
    uint32_t words[sizeof(pqb_identity) / 4];
} identity;

static void begin(void) {
    /* The first register of each is its control, and zero stops it. */
    for (uint32_t channel = 0; channel < DMA_CHANNELS; channel++) {
        SIFIVE_WORD(SIFIVE_DMA + channel * DMA_STRIDE) = 0;
    }
    SIFIVE_WORD(SIFIVE_ETHERNET) = 0;
    pqb_harness_watchdog_stop();
    for (uint32_t i = 0; i < sizeof identity.words / 4; i++) {
        identity.words[i] = pqb_harness_fuse_read(4 * i);
    }
}

const pqb_port pqb_this_port = {
    HARNESS_BLOCKS(SIFIVE_BLOCK_SIZE),
    HARNESS_PORT(&identity.fields),
    HARNESS_WATCHDOG_CALLS,
    .flash.read = pqb_harness_flash_read,
    .key_ram = (uint8_t *)SIFIVE_KEY_RAM,
    .costs = &costs,
    .begin = begin,
    .recovery = &pqb_harness_serial,
    .prepare_start = pqb_harness_prepare_start,
};
