/* An ESP32 chip as the RISC-V bootloader sees it. */
#include "arch/riscv/csr.h"
#include "board_description.h"
#include "lib/crypto/bytes.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"
#include "pqboot/port/wake.h"

extern uint8_t pqb_esp_key_ram[ESP_KEY_RAM_SIZE];
_Static_assert(ESP_KEY_RAM_SIZE >= PQB_KEY_RAM_SIZE, "the key RAM must fit its place");

static _Alignas(4) uint8_t secret[PQB_SECRET_SIZE];

static uint32_t read_instructions(void *context) {
    (void)context;
    return PQB_CSR_READ(0x7E2);
}

/* The loader has stopped the bus masters, so the secret may now be in RAM. */
static void begin(void) {
    pqb_esp_secret_derive(secret);
    pqb_esp_secret_forget();
}

static pqb_inputs read_inputs(void) {
    pqb_inputs inputs = pqb_esp_inputs();
    inputs.energy = pqb_esp_costs_add_loader();
    pqb_esp_reset_note[0] = 0;
    return inputs;
}

/* The wake stage has tried it. */
void pqb_wake_try(const pqb_inputs *inputs) {
    (void)inputs;
}

/* With the radio off this is only pseudo-random, which the services allow for. */
static void read_entropy(void *context, uint8_t out[PQB_ENTROPY_SIZE]) {
    (void)context;
    for (uint32_t i = 0; i < PQB_ENTROPY_SIZE; i++) {
        out[i] = (uint8_t)pqb_esp_random[0];
    }
}

/* The line takes 9 ms to leave the UART, which an application that sleeps again must wait for. */
static bool is_routine_wake(const pqb_status *status) {
    return (pqb_esp_has_slept() || pqb_esp_wake_program_asked(status)) && !status->admission &&
           !status->trial && status->update == PQB_UPDATE_NONE &&
           status->failure == PQB_NO_FAILURE && pqb_esp_this_device.development != ESP_DEVELOPMENT;
}

static uintptr_t prepare_start(const pqb_boot_report *report) {
    uint32_t entry = 0;
    const char *fault = pqb_esp_app_load(report, &entry);
    if (fault != NULL) {
        pqb_esp_print("pqboot: the application cannot start: ");
        pqb_esp_print(fault);
        pqb_esp_print("\n");
        return PQB_START_IMPOSSIBLE;
    }
    pqb_esp_chip_confine_bus_masters((pqb_handoff)pqb_esp_this_device.handoff, false);
    pqb_esp_sha_forget();
    if (!is_routine_wake(report->status)) {
        pqb_esp_report(report->status);
    }
    pqb_copy(&pqb_esp_hidden.status, report->status, sizeof *report->status);
    pqb_esp_hidden.last_program = 0;
    PQB_CSR_WRITE(0x7E0, 1); /* delays in the ROM and in applications count cycles */
    return entry;
}

const pqb_port pqb_this_port = {
    PQB_PORT_DEFAULTS(&pqb_esp_shared),
    ESP_DRIVERS,
    .flash.read = pqb_esp_cached_read,
    .flash.write = pqb_esp_cached_write,
    .flash.erase = pqb_esp_cached_erase,
    .flash.erase_block = pqb_esp_cached_erase_block,
    .flash.block_size = ESP_BLOCK_SIZE,
    .secret = secret,
    .roots = pqb_esp_this_device.roots,
    .handoff = &pqb_esp_this_device.handoff,
    .retention = pqb_esp_hidden.retention,
    .key_ram = pqb_esp_key_ram,
    .code_to_data = (uintptr_t)PQB_BOARD_ESPRESSIF_DATA_WINDOW - PQB_BOARD_FLASH_ADDRESS,
    .instructions = read_instructions,
    .costs = &pqb_esp_costs,
    .monotonic_read = pqb_esp_rank_read,
    .monotonic_raise = pqb_esp_rank_raise,
    .monotonic_can_hold = pqb_esp_rank_can_hold,
    .entropy = read_entropy,
    .begin = begin,
    .read_inputs = read_inputs,
    .prepare_start = prepare_start,
    .refused = pqb_esp_refused,
    .recovery = &pqb_esp_serial,
    .watchdog_start = pqb_esp_watchdog_start,
    .sleep_is_timed = true,
};
