/* The battery's level, from a divider on a pin of ADC1. */
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

#define ADC1 0x80000000U /* selects it in SAMPLE, and is its flag in DONE */

enum {
    SAMPLE = 0x20,
    SAMPLE_WIDEST_RANGE = 3 << 23,
    SAMPLE_CHANNEL_SHIFT = 25,
    SAMPLE_START = 1 << 29,
    DATA = 0x2C,
    DATA_MASK = 0xFFF,
    DONE = 0x44,
    DONE_CLEAR = 0x4C,

    ANALOGUE_ADC = 0x69,
    PAD_ANALOGUE = 1 << 12, /* a GPIO with no input buffer and no pull */
    SETTLE_US = 10,
    PATIENCE = 100, /* periods of SETTLE_US */
    SAMPLES = 4,
};

static bool add_sample(uint32_t channel, uint32_t *sum) {
    const uint32_t selection = ADC1 | SAMPLE_WIDEST_RANGE | channel << SAMPLE_CHANNEL_SHIFT;
    ESP_REGISTER(pqb_esp_adc, DONE_CLEAR) = ADC1;
    ESP_REGISTER(pqb_esp_adc, SAMPLE) = selection;
    pqb_rom_delay_us(SETTLE_US);
    ESP_REGISTER(pqb_esp_adc, SAMPLE) = selection | SAMPLE_START;
    bool done = false;
    for (uint32_t i = 0; i < PATIENCE && !done; i++) {
        pqb_rom_delay_us(SETTLE_US);
        done = (ESP_REGISTER(pqb_esp_adc, DONE) & ADC1) != 0;
    }
    *sum += ESP_REGISTER(pqb_esp_adc, DATA) & DATA_MASK;
    ESP_REGISTER(pqb_esp_adc, SAMPLE) = 0;
    return done;
}

/* 0 if it cannot be measured. */
static uint32_t read_millivolts(uint32_t channel) {
    esp_adc_calibration calibration;
    if (!pqb_esp_chip_adc_calibration(&calibration)) {
        return 0;
    }
    pqb_esp_io_mux[1 + channel] = PAD_ANALOGUE;
    pqb_esp_chip_adc_power(true);
    const esp_trim trims[] = {
        {ANALOGUE_ADC, 2, 6, 4, 1}, /* the reference */
        {ANALOGUE_ADC, 1, 3, 0, (uint8_t)(calibration.initial_code >> 8)},
        {ANALOGUE_ADC, 0, 7, 0, (uint8_t)calibration.initial_code},
    };
    uint32_t sum = 0;
    bool done = ESP_TRIM(trims);
    for (uint32_t i = 0; i < SAMPLES && done; i++) {
        done = add_sample(channel, &sum);
    }
    pqb_esp_chip_adc_power(false);
    return done ? sum * calibration.millivolts / (SAMPLES * calibration.reading) : 0;
}

uint32_t pqb_esp_battery_percent(const esp_battery_sensor *sensor) {
    const uint32_t empty = sensor->empty_millivolts;
    if (sensor->full_millivolts <= empty || sensor->channel >= ESP_ADC_CHANNELS) {
        return PQB_BATTERY_UNKNOWN;
    }
    /* No battery that low could be running the chip, so the sensor is broken. */
    const uint32_t millivolts = read_millivolts(sensor->channel);
    if (millivolts <= empty / 2) {
        return PQB_BATTERY_UNKNOWN;
    }
    return millivolts > empty ? (millivolts - empty) * 100 / (sensor->full_millivolts - empty) : 0;
}
