/* pqboot project. */

#include <math.h>

#include "host/base/error.h"
#include "host/cli/commands.h"
#include "host/cli/commands/lab_options.h"
#include "host/cli/output.h"
#include "host/image/policy/policy_file.h"
#include "host/lab/export.h"
#include "host/lab/projection.h"
#include "host/lab/table.h"
#include "host/provision/energy/units.h"
#include "lib/policy/cost.h"

static const struct {
    const char *key;
    const char *title;
} drains[DRAIN_COUNT] = {
    {"boots", "Boots"}, {"rom", "Mask ROM"}, {"application", "Application"},
    {"radio", "Radio"}, {"sleep", "Sleep"},  {"self_discharge", "Self-discharge"},
};

/* If the option was not given, `value` is left alone. */
static bool read_option(const cli_args *args, const char *name, const number_kind *kind,
                        double *value) {
    AUTO_TEXT where = text_format("--%s", name);
    const char *text = cli_value(args, name);
    return text == NULL || number_read(where, text, kind, value);
}

static bool read_usage(const cli_args *args, double supply, projection_usage *usage) {
    static const number_kind time = {"a time with its unit, such as 20ms, 5min or 1y", 0,
                                     100.0 * SECONDS_A_YEAR, false, time_units};
    static const number_kind interval = {"a time from 1 ms to a year, with its unit, such as 5min",
                                         1e-3, SECONDS_A_YEAR, false, time_units};
    static const number_kind percent = {"a percentage from 0 to 100", 0, 100, false,
                                        number_percent};
    const number_unit millijoules[] = {{"mAh", 3600 * supply},
                                       {"Ah", 3.6e6 * supply},
                                       {"mWh", 3600},
                                       {"Wh", 3.6e6},
                                       {"J", 1e3},
                                       {NULL, 0}};
    const number_kind capacity = {"a capacity from 1 J to 1000 Wh, with its unit, such as 220mAh",
                                  1e3, 3.6e9, false, millijoules};
    *usage = (projection_usage){
        .checkin_every = 1, .horizon = SECONDS_A_YEAR, .always_cold = cli_flag(args, "cold")};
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
                      cli_number(args, "checkin-every", 1, UINT32_MAX, &usage->checkin_every);
    usage->self_discharge /= 100;
    return done;
}

/* A port with a loader has costs of its own for its budget, which follow the estimates. */
static projection_costs costs_of(const energy_profile *profile, const lab_modes *modes) {
    const pqb_energy_rates rates = profile_rates(profile);
    projection_costs costs = {.admission = lab_estimate(profile, &modes->admission),
                              .charged.loader = (uint32_t)fmin(
                                  profile_estimate_loader(profile).millijoules * 1e6, UINT32_MAX)};
    for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
        const device_boot *boot = &modes->boot[mode];
        const pqb_cost emulated = {(uint32_t)boot->instructions, boot->meter.flash_read};
        costs.boot[mode] = lab_estimate(profile, boot);
        costs.charged.mode[mode] = costs.charged.loader > 0
                                       ? (uint64_t)(costs.boot[mode].millijoules * 1e6)
                                       : pqb_cost_nanojoules(emulated, &rates);
    }
    return costs;
}

static json_t *projection_json(const projection *result) {
    json_t *modes = json_object();
    json_t *energy = json_object();
    for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
        json_object_set_new(modes, mode_name(mode), json_integer((json_int_t)result->modes[mode]));
    }
    for (size_t i = 0; i < DRAIN_COUNT; i++) {
        json_object_set_new(energy, drains[i].key, json_real(result->drained[i]));
    }
    return json_pack("{sf sf sI so so sf}", "life_days", result->life / SECONDS_A_DAY,
                     "battery_at_horizon", 100 * result->left_at_horizon, "wakes",
                     (json_int_t)result->wakes, "modes", modes, "drained_mj", energy,
                     "overdraft_mj", result->overdraft);
}

static void print_table(const buffer *table) {
    AUTO_BUFFER text = {0};
    table_text(table, &text);
    output_text("%s", (const char *)text.data);
}

static void print_comparison(const char *name, const projection_usage *usage,
                             const projection *ours, const projection *pqc) {
    AUTO_BUFFER table = {0};
    buffer_printf(&table, "Projected\t>%s\t>Always pqc\nBattery life\t%.1f days\t%.1f days\n", name,
                  ours->life / SECONDS_A_DAY, pqc->life / SECONDS_A_DAY);
    buffer_printf(&table, "Battery after %g days\t%.1f %%\t%.1f %%\n",
                  usage->horizon / SECONDS_A_DAY, 100 * ours->left_at_horizon,
                  100 * pqc->left_at_horizon);
    for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
        buffer_printf(&table, "Wakes in %s\t%s\t%s\n", mode_name(mode),
                      figure_count(ours->modes[mode]).text, figure_count(pqc->modes[mode]).text);
    }
    for (size_t i = 0; i < DRAIN_COUNT; i++) {
        buffer_printf(&table, "%s\t%.1f J\t%.1f J\n", drains[i].title, ours->drained[i] / 1e3,
                      pqc->drained[i] / 1e3);
    }
    buffer_printf(&table, "Overdraft\t%.1f J\t%.1f J\n", ours->overdraft / 1e3,
                  pqc->overdraft / 1e3);
    print_table(&table);
}

static bool run_project(const cli_args *args) {
    pqb_policy policy;
    pqb_policy strict;
    const char *profile_name = cli_value(args, "profile");
    energy_profile profile;
    projection_usage usage;
    uint32_t size = LAB_IMAGE_SIZE;
    lab_modes modes;
    AUTO_LAB site = {.progress.tell = show_lab_progress};
    if (!policy_load(cli_value(args, "policy"), &policy) || !policy_load("strict", &strict) ||
        !profile_load(profile_name != NULL ? profile_name : PROFILE_PORT, &profile) ||
        !read_usage(args, profile.supply, &usage) ||
        !cli_number(args, "image-size", 0, UINT32_MAX, &size) || !lab_open(&site, &profile, size) ||
        !lab_measure_modes(&site, size, &modes)) {
        return false;
    }
    const projection_costs costs = costs_of(&profile, &modes);
    projection ours;
    projection pqc;
    if (!projection_run(&policy, &profile, &costs, &usage, &ours) ||
        !projection_run(&strict, &profile, &costs, &usage, &pqc)) {
        return false;
    }
    AUTO_BUFFER table = {0};
    export_modes_table(&profile, &modes, &table);
    output_text("An image of %s, a wake every %g s, and a cell of %.0f J:\n\n",
                figure_bytes(size).text, usage.interval, usage.capacity / 1e3);
    print_table(&table);
    print_comparison(policy.name, &usage, &ours, &pqc);
    output_text(LAB_DISCLAIMER, profile.name);

    json_t *object =
        json_pack("{ss so}", "policy", policy.name, "profile", json_text(profile.name));
    json_object_update_new(object, projection_json(&ours));
    json_object_set_new(object, "always_pqc", projection_json(&pqc));
    json_object_set_new(object, "costs", export_modes_json(&profile, &modes));
    output_json(object);
    return true;
}

const cli_command project_command = {
    .name = "project",
    .operands = "",
    .summary = "Estimate battery life under a policy",
    .details =
        "It boots once in each mode, then runs the bootloader's policy code for every wake\n"
        "until the cell is empty. A capacity in mAh counts at the profile's supply voltage.\n"
        "Each TIME has its unit, as in 20ms, 30s, 5min, 1h, 7d or 1y.",
    .options =
        (const cli_option[]){
            {.name = "capacity",
             .values = "AMOUNT",
             .help = "the cell's, as in 220mAh or 2.5Wh",
             .use = CLI_REQUIRED},
            {.name = "interval",
             .values = "TIME",
             .help = "from one wake to the next",
             .use = CLI_REQUIRED},
            LAB_POLICY_OPTION,
            LAB_SIZE_OPTION,
            PROFILE_OPTION_FOR_PRODUCT,
            {.name = "threat", .values = "LEVEL", .help = "low (default), elevated or high"},
            {.name = "cold", .help = "every wake is cold, as when a timer cuts the power"},
            {.name = "awake",
             .values = "TIME",
             .help = "the application's running time at each wake"},
            {.name = "transmit", .values = "TIME", .help = "the radio's sending at each check-in"},
            {.name = "receive", .values = "TIME", .help = "its listening at each check-in"},
            {.name = "checkin-every", .values = "N", .help = "wakes to a check-in (default 1)"},
            {.name = "self-discharge", .values = "PCT", .help = "the capacity lost in a year"},
            {.name = "horizon",
             .values = "TIME",
             .help = "when to report the battery (default 1y)"},
            {0},
        },
    .run = run_project,
    .needs_scratch = true,
};
