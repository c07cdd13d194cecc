#include "ports/esp32/hardware.h"

void pqb_esp_take_steps(const esp_step *steps, uint32_t count) {
    for (const esp_step *step = steps; step < steps + count; step++) {
        volatile uint32_t *target = &ESP_AT((uintptr_t)step->address);
        *target = (step->clear != UINT32_MAX ? *target & ~step->clear : 0) | step->set;
    }
}
