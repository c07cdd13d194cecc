#include "host/cli/esp_options.h"

#include <string.h>
#include <strings.h>

#include "host/base/buffer.h"
#include "host/base/error.h"
#include "host/base/number.h"

enum {
    MOST_MILLIVOLTS = 2500 /* the C3's ADC measures no more */
};

static bool read_battery(const char *text, esp_battery_sensor *sensor) {
    if (text == NULL) {
        return true;
    }
    AUTO_TEXT copy = text_format("%s", text);
    char *rest = copy;
    uint32_t *const fields[] = {&sensor->channel, &sensor->empty_millivolts,
                                &sensor->full_millivolts};
    bool valid = true;
    for (size_t i = 0; i < 3 && valid; i++) {
        valid = rest != NULL && number_parse_u32(strsep(&rest, ":"), fields[i]);
    }
    return (valid && rest == NULL && sensor->channel < ESP_ADC_CHANNELS &&
            sensor->empty_millivolts < sensor->full_millivolts &&
            sensor->full_millivolts <= MOST_MILLIVOLTS) ||
           FAIL(ERROR_INPUT,
                "--battery-adc: '%s' is not GPIO:EMPTY:FULL, a pin from 0 to %d and two rising "
                "voltages at that pin, in mV up to %d",
                text, ESP_ADC_CHANNELS - 1, MOST_MILLIVOLTS);
}

/* `taken` has a bit for each pin that an option has named. */
static bool read_pin(const cli_args *args, const char *option, const board *target, uint32_t *taken,
                     esp_pin *pin) {
    const char *text = cli_value(args, option);
    if (text == NULL) {
        return true;
    }
    AUTO_TEXT copy = text_format("%s", text);
    char *level = copy;
    uint32_t gpio = 0;
    if (!number_parse_u32(strsep(&level, ":"), &gpio) || level == NULL ||
        (strcasecmp(level, "low") != 0 && strcasecmp(level, "high") != 0)) {
        return FAIL(ERROR_INPUT, "--%s: '%s' is not a pin's number and a level, as in 5:low",
                    option, text);
    }
    if (gpio >= 32 || (target->esp.input_pins >> gpio & 1) == 0) {
        return FAIL(ERROR_INPUT, "--%s: %s has no GPIO%u, or needs it for flash, UART0 or USB",
                    option, target->name, gpio);
    }
    if ((*taken >> gpio & 1) != 0) {
        return FAIL(ERROR_INPUT, "--%s: another option has taken GPIO%u", option, gpio);
    }
    *taken |= 1U << gpio;
    *pin = (esp_pin){.wired = 1, .gpio = (uint8_t)gpio, .active_level = !strcasecmp(level, "high")};
    return true;
}

static bool read_speed(const char *text, const board *target, uint32_t *speed) {
    static const char *const names[ESP_SPEED_COUNT] = {"quad", "dual", "slow", "rom"};
    for (*speed = target->esp.fastest; *speed < ESP_SPEED_COUNT; ++*speed) {
        if (text == NULL || strcasecmp(text, names[*speed]) == 0) {
            return true;
        }
    }
    return FAIL(ERROR_INPUT, "--flash-speed: '%s' is not %s, which %s can do", text,
                target->esp.fastest == ESP_SPEED_QUAD ? "quad, dual, slow or rom" : "slow or rom",
                target->name);
}

static bool refuse_all(const cli_args *args, const board *target) {
    static const cli_option all[] = {ESP_OPTIONS};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) {
        if (cli_flag(args, all[i].name)) {
            return FAIL(ERROR_INPUT, "--%s: %s has no %s", all[i].name, target->name,
                        i == 0 ? "ADC" : "use for it, as it is not an ESP32");
        }
    }
    return true;
}

bool esp_read_options(const cli_args *args, const board *target, esp_options *options) {
    if (target->kind != BOARD_ESPRESSIF) {
        return refuse_all(args, target);
    }
    if (cli_flag(args, "burn-epochs") && cli_flag(args, "development")) {
        return FAIL(ERROR_INPUT, "--burn-epochs and --development exclude each other: a "
                                 "development device burns no fuse");
    }
    if (!read_battery(cli_value(args, "battery-adc"), &options->battery)) {
        return false;
    }
    options->epoch_fuses = cli_flag(args, "burn-epochs") ? ESP_BURNS_EPOCHS : 0;
    uint32_t taken = cli_flag(args, "battery-adc") ? 1U << options->battery.channel : 0;
    return read_pin(args, "recovery-pin", target, &taken, &options->recovery) &&
           read_pin(args, "tamper-pin", target, &taken, &options->tamper) &&
           read_speed(cli_value(args, "flash-speed"), target, &options->speed);
}
