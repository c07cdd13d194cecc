/* What `provision` decides for a device. The settings are a segment of the image that the mask ROM
 * loads, so ROM secure boot covers them, the root keys included. They hold no secret. */
#ifndef PQB_ESP32_SETTINGS_H
#define PQB_ESP32_SETTINGS_H

#include "ports/esp32/map.h"
#include "pqboot/port.h"

/* The device secret is HMAC-SHA-256 of this text, under the key in eFuse key block ESP_KEY. */
#define ESP_SECRET_LABEL "pqboot/v1/device-secret"

enum {
    ESP_SETTINGS_VERSION = 1,
    ESP_KEY = 4,
    ESP_KEY_SIZE = 32,
    ESP_ADC_CHANNELS = 5, /* GPIO0 to GPIO4, on both chips */
};

/* The voltages are at the pin. With no sensor, all is zero. */
typedef struct {
    uint32_t channel;
    uint32_t empty_millivolts;
    uint32_t full_millivolts;
} esp_battery_sensor;

typedef struct {
    uint32_t format_version;
    uint32_t stage_size; /* a multiple of 4 */
    uint8_t stage_sha256[32];
    pqb_root_key roots[PQB_ROOT_COUNT];
    uint32_t handoff;
    esp_battery_sensor battery;
    pqb_energy_rates energy;
} esp_settings;
_Static_assert(sizeof(esp_settings) == 200, "the settings are a stored structure");

#endif
