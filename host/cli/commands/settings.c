#include "host/fleet/settings.h"

#include <inttypes.h>

#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/output.h"

static bool run(const cli_args *args) {
    uint32_t days = 0;
    uint32_t factor = 0;
    double least = 0;
    if (!cli_number(args, "history-days", 1, UINT32_MAX, &days) ||
        !cli_number(args, "silence-factor", 1, UINT32_MAX, &factor) ||
        !seconds_from_option(args, "silence-least", 1, &least)) {
        return false;
    }
    const bool changes = days != 0 || factor != 0 || least != 0;
    AUTO_FLEET self = {0};
    if (!fleet_from_options(args, changes ? DB_EXISTING : DB_READ, &self) ||
        (changes && !fleet_configure(&self, &(fleet_settings){days, factor, (int64_t)least}))) {
        return false;
    }
    output_text(
        "Devices' histories are kept for %" PRId64 " days.\nA device is silent after %" PRId64
        " of its usual intervals, and at least %" PRId64 " seconds.\n",
        self.settings.history_days, self.settings.silence_factor, self.settings.silence_least);
    output_json(settings_json(&self.settings));
    return true;
}

static const cli_option options[] = {
    DB_OPTION,
    {.name = "history-days", .values = "N", .help = "keep devices' histories so long (90)"},
    {.name = "silence-factor",
     .values = "N",
     .help = "a device is silent after so many of its usual intervals (5)"},
    {.name = "silence-least", .values = "TIME", .help = "but never sooner than this (1h)"},
    {0},
};

const cli_command settings_command = {
    .name = "settings",
    .operands = "",
    .summary = "Show or change how long a fleet keeps history and waits for a device",
    .options = options,
    .run = run,
};
