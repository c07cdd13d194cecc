/* The recovery and tamper inputs. */
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

enum {
    GPIO_STOP_DRIVING = 0x28,
    GPIO_LEVELS = 0x3C,
    PAD_PULLED_UP_INPUT = 1 << 12 | 1 << 9 | 1 << 8,
    SETTLE_US = 50, /* the pull-up is about 45 kilohms, which charges 300 pF in this time */
};

/* The pad is put back as it was, so that the pull-up draws nothing afterwards. */
bool pqb_esp_pin_is_active(esp_pin pin) {
    if (!pin.wired) {
        return false;
    }
    volatile uint32_t *pad = &pqb_esp_io_mux[1 + pin.gpio];
    const uint32_t before = *pad;
    ESP_REGISTER(pqb_esp_gpio, GPIO_STOP_DRIVING) = ESP_BIT(pin.gpio);
    *pad = PAD_PULLED_UP_INPUT;
    pqb_esp_chip_release_pad(pin.gpio);
    pqb_rom_delay_us(SETTLE_US);
    const uint32_t level = ESP_REGISTER(pqb_esp_gpio, GPIO_LEVELS) >> pin.gpio & 1;
    *pad = before;
    return level == pin.active_level;
}
