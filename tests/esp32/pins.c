/* GPIO inputs, and ADC1's single conversions. */
#include "tests/esp32/model.h"

enum {
    GPIO_IN = 0x3C,
    PULL_DOWN = 1 << 7,
    PULL_UP = 1 << 8,
    INPUT_ENABLED = 1 << 9,

    ADC_SAMPLE = 0x20,
    ADC_DATA = 0x2C,
    ADC_DONE = 0x44,
    ADC_DONE_CLEAR = 0x4C,
    ADC_START = 1 << 29,
    ADC_SLAVE = 0x69,
};

static bool level_of(uint32_t pin) {
    const uint32_t pad = REGISTER(model.chip->io_mux + 4 + 4 * pin);
    if ((pad & INPUT_ENABLED) == 0) {
        return false;
    }
    if (((model.board.pins_high | model.board.pins_low) & BIT(pin)) != 0) {
        return (model.board.pins_high & BIT(pin)) != 0;
    }
    rule(((pad & PULL_UP) != 0) != ((pad & PULL_DOWN) != 0), "GPIO%u is read while it floats", pin);
    return (pad & PULL_UP) != 0;
}

static void gpio_read(uint32_t base, uint32_t offset) {
    if (offset == GPIO_IN) {
        REGISTER(base + GPIO_IN) = 0;
        for (uint32_t pin = 0; pin < model.chip->pins; pin++) {
            REGISTER(base + GPIO_IN) |= level_of(pin) ? BIT(pin) : 0;
        }
    }
}

const block_rules gpio_rules = {gpio_read, NULL};

/* The eFuses' calibration holds only with their initial code, as adc_hal_set_calibration_param
 * sets it. */
static void convert(uint32_t base) {
    const chip_model *chip = model.chip;
    const uint32_t attenuation = field(REGISTER(base + ADC_SAMPLE), 24, 23);
    const uint8_t *trim = analogue_register(ADC_SLAVE, 0);
    rule(is_set(chip->adc_clock), "the ADC converts with its clock gated");
    rule(((trim[1] & 15U) << 8 | trim[0]) ==
             chip->adc_code_base + fuse_get(2, chip->adc_code_bit + 10 * attenuation, 10),
         "the ADC converts without the eFuses' initial code");
    if (model.board.adc_reading >= 0) {
        REGISTER(base + ADC_DATA) = (uint32_t)model.board.adc_reading;
        REGISTER(base + ADC_DONE) |= BIT(31);
    }
}

static void adc_written(uint32_t base, uint32_t offset, uint32_t old) {
    const uint32_t value = REGISTER(base + offset);
    if (offset == ADC_DONE_CLEAR) {
        REGISTER(base + ADC_DONE) &= ~value;
        REGISTER(base + ADC_DONE_CLEAR) = 0;
    } else if (offset == ADC_SAMPLE && (value & ~old & ADC_START) != 0 && value >> 31 != 0) {
        convert(base);
    }
}

const block_rules adc_rules = {NULL, adc_written};
