/* What `provision` decides for an ESP32. The settings are a segment of the image that the mask ROM
 * loads, so ROM secure boot covers them, the root keys included. Only a development device's hold a
 * secret. */
#ifndef PQB_LIB_FORMAT_ESP_SETTINGS_H
#define PQB_LIB_FORMAT_ESP_SETTINGS_H

#include "pqboot/port/port.h"

/* The device secret is HMAC-SHA-256 of this text, under the key in eFuse key block ESP_KEY. */
#define ESP_SECRET_LABEL "pqboot/v1/device-secret"

/* Many bits, so that no damage and no skipped instruction makes a production device either. */
#define ESP_DEVELOPMENT 0x44425150U  /* "PQBD" */
#define ESP_BURNS_EPOCHS 0x45425150U /* "PQBE" */

enum {
    ESP_SETTINGS_VERSION = 3,
    /* In the flash: behind the loader and any signature of it, and before a partition table. */
    ESP_WAKE_STAGE = 0x4000,
    ESP_WAKE_STAGE_ROOM = 0x4000,
    ESP_KEY = 4,
    ESP_KEY_SIZE = 32,
    ESP_ADC_CHANNELS = 5, /* GPIO0 to GPIO4, on both chips */
    ESP_MOST_FUSED_EPOCH = 15,
};

/* How flash is read, fastest first. The loader settles on the first that works. */
typedef enum {
    ESP_SPEED_QUAD,   /* the core at 160 MHz; through the cache, at 80 MHz on four lines */
    ESP_SPEED_DUAL,   /* the same, on two */
    ESP_SPEED_CACHED, /* the mask ROM's clocks; through the cache */
    ESP_SPEED_ROM,    /* the mask ROM's clocks, and its function */
    ESP_SPEED_COUNT,
} esp_speed;

/* The voltages are at the pin. With no sensor, all is zero. */
typedef struct {
    uint32_t channel;
    uint32_t empty_millivolts;
    uint32_t full_millivolts;
} esp_battery_sensor;

/* An input, which is read with the pad's pull-up on. With none, all is zero. */
typedef struct {
    uint8_t wired;
    uint8_t gpio;
    uint8_t active_level;
    uint8_t reserved;
} esp_pin;

/* What `provision`'s options for these chips choose. */
typedef struct {
    esp_battery_sensor battery;
    esp_pin recovery;
    esp_pin tamper;
    uint32_t epoch_fuses; /* ESP_BURNS_EPOCHS, or 0 */
    uint32_t speed;       /* the fastest esp_speed to try. The loader leaves the one in use here. */
} esp_options;

/* A program that the loader copies to SRAM. */
typedef struct {
    uint32_t size; /* a multiple of 4 */
    uint8_t sha256[32];
} esp_stage;

typedef struct {
    uint32_t format_version;
    esp_stage stage; /* the bootloader */
    esp_stage wake_stage;
    pqb_root_key roots[PQB_ROOT_COUNT];
    uint32_t handoff;
    esp_options options;
    pqb_energy_rates energy[ESP_SPEED_COUNT];
    uint32_t development; /* ESP_DEVELOPMENT, or 0 */
    uint8_t development_secret[PQB_SECRET_SIZE];
    /* What the loader senses, for the bootloader. */
    uint32_t battery;
    uint16_t tamper;
    uint16_t recovery;
    uint32_t clocks; /* of the peripherals that it found running, and stopped */
} esp_settings;
_Static_assert(sizeof(esp_settings) == 324, "the settings are a stored structure");

#endif
