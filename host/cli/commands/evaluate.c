/* pqboot evaluate. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/base/file.h"
#include "host/cli/commands.h"
#include "host/cli/commands/lab_options.h"
#include "host/cli/output.h"
#include "host/lab/export.h"
#include "host/lab/plots.h"
#include "host/lab/report.h"
#include "host/lab/table.h"

enum {
    CSV,
    JSON,
    HTML,
    FILE_COUNT,
};

static const char *const file_names[FILE_COUNT] = {"cycles.csv", "evaluation.json", "report.html"};

/* Finds, before the first boot, whatever would stop the files from being written. */
static bool prepare_folder(const char *folder, const char *scenario_path) {
    if (*folder == '\0') {
        return FAIL(ERROR_INPUT, "--out: the folder's name is empty");
    }
    if (!plots_available() || !folder_make(folder)) {
        return false;
    }
    if (access(folder, W_OK | X_OK) != 0) {
        return FAIL(error_class_of_errno(errno), "%s: cannot write: %s", folder, strerror(errno));
    }
    struct stat input = {0};
    const bool is_file = stat(scenario_path, &input) == 0;
    for (size_t i = 0; i < FILE_COUNT; i++) {
        AUTO_TEXT path = text_format("%s/%s", folder, file_names[i]);
        struct stat old;
        if (stat(path, &old) != 0) {
            continue;
        }
        if (!S_ISREG(old.st_mode)) {
            return FAIL(ERROR_INPUT, "%s: cannot write: it is not a regular file", path);
        }
        if (is_file && old.st_dev == input.st_dev && old.st_ino == input.st_ino) {
            return FAIL(ERROR_INPUT, "%s: the results would replace the scenario", path);
        }
    }
    return true;
}

/* Nothing is written until all three are ready. */
static bool write_files(const evaluation *result, const char *folder) {
    buffer contents[FILE_COUNT] = {{0}};
    json_t *object = export_json(result);
    AUTO_TEXT json = json_dumps(object, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json_decref(object);
    export_csv(result, &contents[CSV]);
    buffer_printf(&contents[JSON], "%s\n", json);
    bool done = report_html(result, &contents[HTML]);
    for (size_t i = 0; i < FILE_COUNT; i++) {
        AUTO_TEXT path = text_format("%s/%s", folder, file_names[i]);
        done = done && file_write(path, contents[i].data, contents[i].size, 0666);
        buffer_free(&contents[i]);
    }
    return done;
}

static void print_result(const evaluation *result, const char *folder) {
    AUTO_BUFFER cycles = {0};
    AUTO_BUFFER sums = {0};
    AUTO_BUFFER text = {0};
    export_cycles_table(result, &cycles);
    export_totals_table(result, &sums);
    table_text(&cycles, &text);
    table_text(&sums, &text);
    export_notes(result, &text);
    output_text("The policy '%s', with an image of %s:\n\n", result->policy.name,
                figure_bytes(result->image_size).text);
    output_text("%s" LAB_DISCLAIMER, (const char *)text.data, result->profile.name);
    if (folder != NULL) {
        output_text("Wrote %s, %s and %s in %s\n", file_names[CSV], file_names[JSON],
                    file_names[HTML], folder);
    }
    output_json(export_json(result));
}

static bool run_evaluate(const cli_args *args) {
    const char *folder = cli_value(args, "out");
    uint32_t size = LAB_IMAGE_SIZE;
    if (!cli_number(args, "image-size", 0, UINT32_MAX, &size)) {
        return false;
    }
    AUTO_LAB site = {.progress.tell = show_lab_progress};
    AUTO_EVALUATION result = evaluation_new(args->operands[0], cli_value(args, "policy"),
                                            cli_value(args, "profile"), size);
    if (result == NULL || !lab_open(&site, &result->profile, size) ||
        (folder != NULL && !prepare_folder(folder, args->operands[0])) ||
        !evaluation_run_policy(result, &site) || !evaluation_run_always_pqc(result, &site)) {
        return false;
    }
    if (folder != NULL && !(evaluation_run_sweep(result, &site) && write_files(result, folder))) {
        return false;
    }
    print_result(result, folder);
    return true;
}

const cli_command evaluate_command = {
    .name = "evaluate",
    .operands = "SCENARIO",
    .summary = "Boot through a scenario, and compare its energy with always pqc",
    .details = "SCENARIO is " SCENARIO_SHIPPED ", or a CSV file with one row for each boot, up to\n"
               "1000. Its columns are battery (in percent), and optionally threat (low, elevated,\n"
               "high) and wake (cold, warm; by default only the first boot is cold).\n\n"
               "With --out, each mode is also booted at image sizes from 16 KiB to 1 MiB.",
    .options =
        (const cli_option[]){
            LAB_POLICY_OPTION,
            LAB_SIZE_OPTION,
            PROFILE_OPTION_FOR_PRODUCT,
            {.name = "out",
             .letter = 'o',
             .values = "DIR",
             .help = "write cycles.csv, evaluation.json and report.html there"},
            {0},
        },
    .run = run_evaluate,
    .needs_scratch = true,
};
