/* pqboot project. */
#include "host/cli/commands.h"
#include "host/cli/commands/lab_options.h"
#include "host/cli/commands/lab_results.h"
#include "host/cli/output.h"
#include "host/lab/forecast_export.h"
#include "host/lab/plots.h"
#include "host/lab/report.h"

/* Nothing is written until all three are ready. */
static bool write_files(const forecast *year, result_files *files) {
    results_add_json(forecast_json(year), &files->contents[1]);
    return plot_year(year, &files->contents[0]) &&
           report_forecast_html(year, &files->contents[2]) && results_write(files);
}

static bool run_project(const cli_args *args) {
    const char *profile_name = cli_value(args, "profile");
    pqb_policy policy;
    energy_profile profile;
    lab_firmware firmware;
    forecast year = {.policy = &policy, .profile = &profile};
    AUTO_LAB site = {.progress.tell = show_lab_progress};
    AUTO_RESULT_FILES files = {.folder = cli_value(args, "out"),
                               .names = {"year.svg", "projection.json", "report.html"}};
    if (!lab_read_firmware(args, &firmware, &policy) ||
        !profile_load(profile_name != NULL ? profile_name : PROFILE_PORT, &profile) ||
        !lab_read_usage(args, profile.supply, &year.usage, &year.fix_size) ||
        !lab_open_as_asked(args, &site, &profile, firmware) ||
        (files.folder != NULL && !results_prepare(&files, NULL)) || !forecast_run(&year, &site) ||
        (files.folder != NULL && !write_files(&year, &files))) {
        return false;
    }
    results_print_forecast(&year);
    results_print_ending(&files, &profile);
    output_json(forecast_json(&year));
    return true;
}

const cli_command project_command = {
    .name = "project",
    .operands = "",
    .summary = "Estimate where a year's energy goes, and the battery's life",
    .details = "It measures each kind of boot, check-in and update on an emulated device. Then it\n"
               "runs the bootloader's policy code for every wake, until the cell is empty.\n"
               "A capacity in mAh counts at the profile's supply voltage.\n"
               "Each TIME has its unit, as in 20ms, 30s, 5min, 1h, 7d or 1y.",
    .options =
        (const cli_option[]){
            LAB_CELL_OPTIONS(CLI_REQUIRED, "", ""),
            LAB_FIRMWARE_OPTIONS,
            PROFILE_OPTION_FOR_PRODUCT,
            LAB_USAGE_OPTIONS,
            {.name = "out",
             .letter = 'o',
             .values = "DIR",
             .help = "write year.svg, projection.json and report.html there"},
            {0},
        },
    .run = run_project,
    .needs_scratch = true,
};
