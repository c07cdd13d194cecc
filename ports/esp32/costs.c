/* What a re-check costs on these chips, for the budget. Beside the usual work there is the loader,
 * a copy of each byte that is read, and the seal of each prepared key. Waiting for the SHA-256
 * engine is counted as the instructions that would take as much energy.
 * tests/esp32/test_esp32_energy.sh fails when these fall out of date. */
#include "pqboot/port/costs.h"
#include "ports/esp32/drivers.h"

enum {
    LOADER_RATE = 172, /* to copy and hash 16 bytes */
    START_UP = 95000,  /* the clocks, the battery and the secret */
};

static const pqb_check_costs prepared = {950000, 470000, 700000, 1020000};

pqb_cost_model pqb_esp_costs = {.base = 270000,
                                .warm = 12000,
                                .seal = 13000,
                                .read_rate = 1,
                                .bytewise_copy = 6,
                                .poly1305_rate = 140,
                                .sha256_rate = 294,
                                .sha512_rate = &pqb_sha512_cost,
                                .checks = {&pqb_streamed_costs, &prepared}};

/* The model has no place for the loader's flash, so it is counted as the instructions that would
 * cost as much. */
pqb_energy_rates pqb_esp_costs_add_loader(void) {
    const esp_settings *settings = &pqb_esp_this_device;
    const pqb_energy_rates rates = settings->energy[settings->options.speed];
    const uint32_t per_16_bytes =
        16 * rates.picojoules_per_flash_byte / rates.picojoules_per_instruction + LOADER_RATE;
    pqb_esp_costs.loader = settings->stage.size / 16 * per_16_bytes;
    pqb_esp_costs.wake_loader = START_UP + settings->wake_stage.size / 16 * per_16_bytes;
    pqb_esp_costs.base += pqb_esp_costs.loader;
    return rates;
}
