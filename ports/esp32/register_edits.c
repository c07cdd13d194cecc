#include "ports/esp32/hardware.h"

void pqb_esp_apply_edits(const esp_register_edit *edits, uint32_t count) {
    for (const esp_register_edit *edit = edits; edit < edits + count; edit++) {
        volatile uint32_t *target = &ESP_AT((uintptr_t)edit->address);
        *target = (edit->clear != UINT32_MAX ? *target & ~edit->clear : 0) | edit->set;
    }
}
