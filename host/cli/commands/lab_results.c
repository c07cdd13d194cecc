#include "host/cli/commands/lab_results.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/base/file.h"
#include "host/cli/commands/lab_options.h"
#include "host/cli/output.h"
#include "host/lab/export.h"
#include "host/lab/forecast_export.h"
#include "host/lab/plots.h"
#include "host/lab/table.h"

bool results_prepare(const result_files *self, const char *scenario_path) {
    const char *folder = self->folder;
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
    const bool is_file = scenario_path != NULL && stat(scenario_path, &input) == 0;
    for (size_t i = 0; i < RESULT_FILES; i++) {
        AUTO_TEXT path = text_format("%s/%s", folder, self->names[i]);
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

void results_add_json(json_t *object, buffer *text) {
    AUTO_TEXT json = json_dumps(object, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json_decref(object);
    buffer_printf(text, "%s\n", json);
}

bool results_write(const result_files *self) {
    bool done = true;
    for (size_t i = 0; done && i < RESULT_FILES; i++) {
        AUTO_TEXT path = text_format("%s/%s", self->folder, self->names[i]);
        done = file_write(path, self->contents[i].data, self->contents[i].size, 0666);
    }
    return done;
}

void results_free(result_files *self) {
    for (size_t i = 0; i < RESULT_FILES; i++) {
        buffer_free(&self->contents[i]);
    }
}

void results_print_forecast(const forecast *year) {
    AUTO_TEXT product = forecast_product(year);
    AUTO_BUFFER text = {0};
    buffer tables[4] = {{0}};
    forecast_year_table(year, &tables[0]);
    forecast_life_table(year, &tables[1]);
    export_modes_table(year->profile, &year->modes, &tables[2]);
    forecast_events_table(year, &tables[3]);
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++) {
        if (tables[i].size > 0) {
            table_text(&tables[i], &text);
        }
        buffer_free(&tables[i]);
    }
    output_text("%s,\nand a cell of %.0f J:\n\n%s", product, year->usage.capacity / 1e3,
                (const char *)text.data);
    if (year->modes.firmware.wake_size != 0) {
        output_text(EXPORT_WAKE_CAVEAT "\n");
    }
}

void results_print_ending(const result_files *self, const energy_profile *profile) {
    output_text(LAB_DISCLAIMER, profile->name);
    if (self->folder != NULL) {
        output_text("Wrote %s, %s and %s in %s\n", self->names[0], self->names[1], self->names[2],
                    self->folder);
    }
}
