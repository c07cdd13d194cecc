/* Why the chip was reset, and what the loader has sensed. */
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

bool pqb_esp_has_slept(void) {
    return pqb_rom_reset_reason(0) == RESET_DEEP_SLEEP;
}

static pqb_cause read_cause(void) {
    const uint32_t reason = pqb_rom_reset_reason(0);
    const uint32_t note = pqb_esp_reset_note[0];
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

pqb_inputs pqb_esp_inputs(void) {
    const esp_settings *settings = &pqb_esp_this_device;
    return (pqb_inputs){.cause = read_cause(),
                        .battery = settings->battery,
                        .tamper = settings->tamper != 0,
                        .recovery = settings->recovery != 0,
                        .development = settings->development == ESP_DEVELOPMENT};
}
