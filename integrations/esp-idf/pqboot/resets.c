/* ESP-IDF ends a panic and a brown-out with a software reset. A note tells the bootloader which it
 * was, since a fault counts against an update, and a failing supply does not. */
#include "chip.h"
#include "esp_attr.h"
#include "esp_system.h"
#include "ports/esp32/reset_notes.h"

_Noreturn void __real_panic_restart(void);
_Noreturn void __wrap_panic_restart(void);
void __real_esp_reset_reason_set_hint(esp_reset_reason_t hint);
void __wrap_esp_reset_reason_set_hint(esp_reset_reason_t hint);

/* See overrides/reset_reason.h. */
RTC_NOINIT_ATTR uint32_t pqb_idf_reset_hint;

#define RESET_NOTE (*(volatile uint32_t *)ESP_RESET_NOTE)

IRAM_ATTR void __wrap_panic_restart(void) {
    pqb_note_last_trap(&PQB_IDF_SHARED->fault);
    RESET_NOTE = ESP_NOTE_FAULT;
    __real_panic_restart();
}

IRAM_ATTR void __wrap_esp_reset_reason_set_hint(esp_reset_reason_t hint) {
    if (hint == ESP_RST_BROWNOUT) {
        RESET_NOTE = ESP_NOTE_POWER;
    }
    __real_esp_reset_reason_set_hint(hint);
}
