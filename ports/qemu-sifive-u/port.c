/* qemu-sifive-u as the bootloader sees it. */
#include "ports/qemu-common/port.h"
#include "ports/qemu-sifive-u/layout.h"
#include "pqboot/port/costs.h"

enum {
    DMA_CHANNELS = 4,
    DMA_STRIDE = 0x1000,
};

static const pqb_layout_record record = {PQB_LAYOUT_MARK, SIFIVE_LAYOUT};

/* A prepared key is also checked against its seal as it is read. */
static const pqb_check_costs prepared = {824000, 433000, 602000, 925000};
static const pqb_cost_model costs = {.base = 143000,
                                     .read_rate = 7,
                                     .checks = {&pqb_streamed_costs, &prepared},
                                     PQB_RV32_KERNEL_COSTS};

/* The fuses are not in the address space either. This copy is wiped or hidden at the hand-off. */
static union {
    harness_identity fields;
    uint32_t words[sizeof(harness_identity) / 4];
} identity;

const harness_identity *const pqb_harness_own_identity = &identity.fields;

const pqb_port pqb_harness_port = {
    .flash.read = pqb_harness_flash_read,
    .flash.layout = &record.layout,
    .load = (uint8_t *)SIFIVE_LOAD,
    .secret = identity.fields.secret,
    .roots = identity.fields.roots,
    .key_ram = (uint8_t *)SIFIVE_KEY_RAM,
    .costs = &costs,
    HARNESS_PORT,
};

void pqb_harness_memory_map(const pqb_layout *flash, pqb_memory_map *map) {
    sifive_memory_map(flash, map);
}

void pqb_harness_begin(void) {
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

uintptr_t pqb_harness_prepare_entry(const pqb_boot *boot) {
    return SIFIVE_LOAD + boot->entry - boot->device.layout->primary.offset;
}
