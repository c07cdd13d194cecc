/* The C3's shared pages are in SRAM, which deep sleep loses. What enters deep sleep may first leave
 * a copy of the application's state in RTC RAM, at ESP_APP_STATE_COPY, and the bootloader puts it
 * back at the wake. Without one, the state is zeroed. */
#ifndef PQB_PORTS_ESP32C3_APP_STATE_COPY_H
#define PQB_PORTS_ESP32C3_APP_STATE_COPY_H

#include "ports/esp32c3/map.h"
#include "pqboot/mailbox.h"

#define ESP_APP_STATE_SAVED 0x4B425150U /* "PQBK" */

typedef struct {
    uint32_t magic;
    uint32_t words[sizeof(pqb_app_state) / 4];
} esp_app_state_copy;

/* Inline, and calling nothing, so that it can be used once the cache is off. */
static inline __attribute__((always_inline)) void pqb_esp_save_app_state(void) {
    typedef uint32_t __attribute__((may_alias)) word;
    const pqb_shared *shared = (const pqb_shared *)ESP_SHARED;
    volatile esp_app_state_copy *kept = (esp_app_state_copy *)ESP_APP_STATE_COPY;
    for (uint32_t i = 0; i < sizeof(pqb_app_state) / 4; i++) {
        kept->words[i] = ((const word *)&shared->app_state)[i];
    }
    kept->magic = ESP_APP_STATE_SAVED;
}

#endif
