/* An ESP32 chip as the RISC-V bootloader sees it. */
#include "arch/riscv/csr.h"
#include "board_description.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"
#include "ports/esp32/reset_notes.h"

/* The mask ROM's reasons for a reset. */
enum {
    RESET_SOFTWARE = 0x03,
    RESET_DEEP_SLEEP = 0x05,
    RESET_CPU_SOFTWARE = 0x0C,
    RESET_WATCHDOGS = 1 << 0x07 | 1 << 0x08 | 1 << 0x09 | 1 << 0x0B | 1 << 0x0D | 1 << 0x10 |
                      1 << 0x11 | 1 << 0x12,
};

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
    pqb_esp_chip_restore_shared(pqb_rom_reset_reason(0) == RESET_DEEP_SLEEP);
    pqb_esp_shared.board = ESP_AFTER_BUILD_0;
    pqb_esp_shared.sleep_milliseconds = 0;
}

static pqb_cause read_cause(void) {
    const uint32_t reason = pqb_rom_reset_reason(0);
    const uint32_t note = pqb_esp_reset_note[0];
    pqb_esp_reset_note[0] = 0;
    if (reason == RESET_SOFTWARE || reason == RESET_CPU_SOFTWARE) {
        return note == ESP_NOTE_FAULT   ? PQB_CAUSE_FAULT
               : note == ESP_NOTE_SLEEP ? PQB_CAUSE_WAKE
               : note == ESP_NOTE_POWER ? PQB_CAUSE_POWER_ON
                                        : PQB_CAUSE_SOFTWARE;
    }
    if (reason == RESET_DEEP_SLEEP) {
        return PQB_CAUSE_WAKE;
    }
    return reason < 32 && (RESET_WATCHDOGS >> reason & 1) != 0 ? PQB_CAUSE_WATCHDOG
                                                               : PQB_CAUSE_POWER_ON;
}

static pqb_inputs read_inputs(void) {
    const esp_settings *settings = &pqb_esp_this_device;
    return (pqb_inputs){.cause = read_cause(),
                        .battery = settings->battery,
                        .tamper = settings->tamper != 0,
                        .recovery = settings->recovery != 0,
                        .development = settings->development == ESP_DEVELOPMENT,
                        .energy = pqb_esp_costs_add_loader()};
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
    return pqb_rom_reset_reason(0) == RESET_DEEP_SLEEP && !status->admission && !status->trial &&
           status->update == PQB_UPDATE_NONE && status->failure == PQB_NO_FAILURE &&
           pqb_esp_this_device.development != ESP_DEVELOPMENT;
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
    pqb_esp_chip_confine_bus_masters((pqb_handoff)pqb_esp_this_device.handoff);
    pqb_esp_sha_forget();
    if (!is_routine_wake(report->status)) {
        pqb_esp_report(report->status);
    }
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
