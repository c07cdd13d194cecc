/* pqboot evaluate. */
#include "host/cli/commands.h"
#include "host/cli/commands/lab_options.h"
#include "host/cli/commands/lab_results.h"
#include "host/cli/output.h"
#include "host/image/policy/policy_describe.h"
#include "host/lab/export.h"
#include "host/lab/report.h"
#include "host/lab/table.h"

/* Nothing is written until all three are ready. */
static bool write_files(const evaluation *result, result_files *files) {
    export_csv(result, &files->contents[0]);
    results_add_json(export_json(result), &files->contents[1]);
    return report_html(result, &files->contents[2]) && results_write(files);
}

static void print_scenario(const evaluation *result) {
    AUTO_BUFFER cycles = {0};
    AUTO_BUFFER sums = {0};
    AUTO_BUFFER text = {0};
    export_cycles_table(result, &cycles);
    export_totals_table(result, &sums);
    table_text(&cycles, &text);
    table_text(&sums, &text);
    export_notes(result, &text);
    output_text("The policy '%s', with an image of %s:\n\n%s", policy_name(&result->policy).text,
                figure_bytes(result->firmware.size).text, (const char *)text.data);
}

static bool evaluate(const cli_args *args, evaluation *result) {
    AUTO_LAB site = {.progress.tell = show_lab_progress};
    AUTO_RESULT_FILES files = {.folder = cli_value(args, "out"),
                               .names = {"cycles.csv", "evaluation.json", "report.html"}};
    const bool writes = files.folder != NULL;
    projection_usage usage;
    uint32_t fix_size = 0;
    if (!lab_read_usage(args, result->profile.supply, &usage, &fix_size) ||
        !lab_open_as_asked(args, &site, &result->profile, result->firmware) ||
        (writes && !results_prepare(&files, args->operands[0])) ||
        ((writes || lab_has_usage(args)) &&
         !evaluation_run_year(result, &site, &usage, fix_size)) ||
        !evaluation_run_policy(result, &site) || !evaluation_run_always_pqc(result, &site) ||
        (writes && !(evaluation_run_sweep(result, &site) && write_files(result, &files)))) {
        return false;
    }
    if (result->has_year) {
        results_print_forecast(&result->year);
        output_text("\n");
    }
    print_scenario(result);
    results_print_ending(&files, &result->profile);
    output_json(export_json(result));
    return true;
}

static bool run_evaluate(const cli_args *args) {
    lab_firmware firmware;
    pqb_policy policy;
    if (!lab_read_firmware(args, &firmware, &policy)) {
        return false;
    }
    AUTO_EVALUATION result =
        evaluation_new(args->operands[0], &policy, cli_value(args, "profile"), firmware);
    return result != NULL && evaluate(args, result);
}

const cli_command evaluate_command = {
    .name = "evaluate",
    .operands = "SCENARIO",
    .summary = "Boot through a scenario, and compare its energy with always pqc",
    .details = "SCENARIO is " SCENARIO_SHIPPED ", or a CSV file with one row for each boot, up to\n"
               "1000. Its columns are battery (in percent), and optionally threat (low, elevated,\n"
               "high) and wake (cold, warm; by default only the first boot is cold).\n\n"
               "The options from --capacity on describe a year, as for 'pqboot project'. It is\n"
               "reported if one is given, and opens the report of --out.\n"
               "With --out, each mode is also booted at image sizes from 16 KiB to 1 MiB.",
    .options =
        (const cli_option[]){
            LAB_FIRMWARE_OPTIONS,
            PROFILE_OPTION_FOR_PRODUCT,
            LAB_CELL_OPTIONS(CLI_OPTIONAL, " (2400mAh)", " (1min)"),
            LAB_USAGE_OPTIONS,
            {.name = "out",
             .letter = 'o',
             .values = "DIR",
             .help = "write cycles.csv, evaluation.json and report.html there"},
            {0},
        },
    .run = run_evaluate,
    .needs_scratch = true,
};
