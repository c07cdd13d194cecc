/* What a re-check costs on these chips, for the budget. Beside the usual work there is the loader,
 * a copy of each byte that is read, and the seal of each prepared key. SHA-256 is the engine's. */
#include "core/cost.h"
#include "ports/esp32/drivers.h"

static const pqb_check_costs prepared = {900000, 500000, 700000, 1050000};

pqb_cost_model pqb_esp_costs = {.base = 150000,
                                .warm = 3000,
                                .seal = 6000,
                                .read_rate = 1,
                                .bytewise_copy = 6,
                                .poly1305_rate = 119,
                                .sha256_rate = 30,
                                .sha512_rate = &pqb_sha512_cost,
                                .checks = {&pqb_streamed_costs, &prepared}};

/* The model has no place for the loader's flash, so it is counted as the instructions that would
 * cost as much. */
pqb_energy_rates pqb_esp_costs_settle(void) {
    const esp_settings *settings = &pqb_esp_this_device;
    const pqb_energy_rates rates = settings->energy[settings->options.speed];
    const uint32_t per_16_bytes =
        16 * rates.picojoules_per_flash_byte / rates.picojoules_per_instruction +
        16 * pqb_esp_costs.read_rate + pqb_esp_costs.sha256_rate;
    pqb_esp_costs.base += settings->stage_size / 16 * per_16_bytes;
    return rates;
}
