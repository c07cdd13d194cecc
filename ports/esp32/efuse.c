#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

uint32_t pqb_esp_efuse_field(uint32_t block, uint32_t first_bit, uint32_t bits) {
    /* Blocks 0 to 2 start six words apart. */
    const volatile uint32_t *words = &ESP_REGISTER(pqb_esp_efuse, 0x2C + 24 * block);
    uint32_t value = 0;
    for (uint32_t i = 0; i < bits; i++) {
        value |= (words[(first_bit + i) / 32] >> (first_bit + i) % 32 & 1) << i;
    }
    return value;
}
