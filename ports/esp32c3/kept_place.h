/* The C3's shared pages are in SRAM, which deep sleep loses. What enters deep sleep may first leave
 * a copy of the application's place in RTC RAM, at ESP_KEPT_PLACE, and the bootloader puts it back
 * at the wake. Without one, the place is zeroed. */
#ifndef PQB_PORTS_ESP32C3_KEPT_PLACE_H
#define PQB_PORTS_ESP32C3_KEPT_PLACE_H

#include "ports/esp32c3/map.h"
#include "pqboot/mailbox.h"

#define ESP_PLACE_KEPT 0x4B425150U /* "PQBK" */

typedef struct {
    uint32_t magic;
    uint32_t words[sizeof(pqb_place) / 4];
} esp_kept_place;

/* Inline, and calling nothing, so that it can be used once the cache is off. */
static inline __attribute__((always_inline)) void pqb_esp_keep_place(void) {
    typedef uint32_t __attribute__((may_alias)) word;
    const pqb_shared *shared = (const pqb_shared *)ESP_SHARED;
    volatile esp_kept_place *kept = (esp_kept_place *)ESP_KEPT_PLACE;
    for (uint32_t i = 0; i < sizeof(pqb_place) / 4; i++) {
        kept->words[i] = ((const word *)&shared->place)[i];
    }
    kept->magic = ESP_PLACE_KEPT;
}

#endif
