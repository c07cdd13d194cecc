#include "host/cli/commands/lab_options.h"

#include <stdio.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/image/policy/policy_file.h"
#include "host/lab/forecast.h"
#include "host/lab/table.h"
#include "host/provision/energy/units.h"

/* A terminal gets one line that counts, and a log one line for each device. */
void show_lab_progress(void *context, const lab_plan *plan, size_t done) {
    (void)context;
    const size_t boots = plan->count + 1;
    const figure size = figure_bytes(plan->firmware.size);
    if (plan->count == 0) {
        fprintf(stderr, "Measuring %s\n", plan->title);
    } else if (!isatty(STDERR_FILENO)) {
        if (done == 0) {
            fprintf(stderr, "Booting %s, %s: %zu boots\n", plan->title, size.text, boots);
        }
    } else if (done < boots) {
        fprintf(stderr, "\rBooting %s, %s: %zu of %zu\033[K", plan->title, size.text, done + 1,
                boots);
    } else {
        fputs("\r\033[K", stderr);
    }
}

bool lab_read_firmware(const cli_args *args, lab_firmware *firmware, pqb_policy *policy) {
    const char *image = cli_value(args, "image");
    const char *named = cli_value(args, "policy");
    *firmware = (lab_firmware){.size = LAB_IMAGE_SIZE};
    if (image != NULL && cli_flag(args, "image-size")) {
        return FAIL(ERROR_INPUT, "--image and --image-size exclude each other");
    }
    return policy_load(NULL, policy) &&
           (image == NULL || stand_in_for_image(image, firmware, policy)) &&
           (named == NULL || policy_load(named, policy)) &&
           cli_number(args, "image-size", 0, UINT32_MAX, &firmware->size) &&
           cli_number(args, "wake-size", 0, UINT32_MAX, &firmware->wake_size);
}

bool lab_open_as_asked(const cli_args *args, lab *site, const energy_profile *profile,
                       lab_firmware firmware) {
    if (lab_open(site, profile, firmware)) {
        return true;
    }
    const char *source = cli_flag(args, "image-size") ? "--image-size" : cli_value(args, "image");
    return source != NULL && !cli_flag(args, "wake-size") && error_prefix(source);
}

bool lab_has_usage(const cli_args *args) {
    static const cli_option options[] = {LAB_CELL_OPTIONS(CLI_OPTIONAL, "", ""), LAB_USAGE_OPTIONS};
    bool given = false;
    for (size_t i = 0; i < sizeof options / sizeof options[0]; i++) {
        given = given || cli_flag(args, options[i].name);
    }
    return given;
}

/* If the option was not given, `value` is left alone. */
static bool read_option(const cli_args *args, const char *name, const number_kind *kind,
                        double *value) {
    AUTO_TEXT where = text_format("--%s", name);
    const char *text = cli_value(args, name);
    return text == NULL || number_read(where, text, kind, value);
}

bool lab_read_usage(const cli_args *args, double supply, projection_usage *usage,
                    uint32_t *fix_size) {
    static const number_kind time = {"a time with its unit, such as 20ms, 5min or 1y", 0,
                                     100.0 * SECONDS_A_YEAR, false, time_units};
    static const number_kind interval = {"a time from 1 ms to a year, with its unit, such as 5min",
                                         1e-3, SECONDS_A_YEAR, false, time_units};
    static const number_kind percent = {"a percentage from 0 to 100", 0, 100, false,
                                        number_percent};
    static const number_kind yearly = {"a number of updates a year, from 0 to 10000", 0, 1e4, false,
                                       NULL};
    const number_unit millijoules[] = {{"mAh", 3600 * supply},
                                       {"Ah", 3.6e6 * supply},
                                       {"mWh", 3600},
                                       {"Wh", 3.6e6},
                                       {"J", 1e3},
                                       {NULL, 0}};
    const number_kind capacity = {"a capacity from 1 J to 1000 Wh, with its unit, such as 220mAh",
                                  1e3, 3.6e9, false, millijoules};
    *usage = (projection_usage){.capacity = 2400 * 3600 * supply,
                                .interval = 60,
                                .horizon = SECONDS_A_YEAR,
                                .always_cold = cli_flag(args, "cold")};
    *fix_size = FORECAST_FIX_SIZE;
    const char *threat = cli_value(args, "threat");
    if (threat != NULL && !threat_parse(threat, &usage->threat)) {
        return FAIL(ERROR_INPUT, "--threat: '%s' is not low, elevated or high", threat);
    }
    const bool done = read_option(args, "capacity", &capacity, &usage->capacity) &&
                      read_option(args, "interval", &interval, &usage->interval) &&
                      read_option(args, "awake", &time, &usage->awake) &&
                      read_option(args, "transmit", &time, &usage->transmit) &&
                      read_option(args, "receive", &time, &usage->receive) &&
                      read_option(args, "horizon", &time, &usage->horizon) &&
                      read_option(args, "self-discharge", &percent, &usage->self_discharge) &&
                      read_option(args, "updates", &yearly, &usage->updates) &&
                      cli_number(args, "update-size", 1, UINT32_MAX, fix_size) &&
                      cli_number(args, "checkin-every", 1, UINT32_MAX, &usage->checkin_every);
    usage->self_discharge /= 100;
    return done;
}
