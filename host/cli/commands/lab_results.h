/* How `evaluate` and `project` give their results. */
#ifndef PQB_HOST_CLI_COMMANDS_LAB_RESULTS_H
#define PQB_HOST_CLI_COMMANDS_LAB_RESULTS_H

#include <jansson.h>

#include "host/lab/forecast.h"

/* The files of --out. Start with the folder, the names, and zeros. */
enum {
    RESULT_FILES = 3
};
typedef struct {
    const char *folder; /* NULL if none is to be written */
    const char *names[RESULT_FILES];
    buffer contents[RESULT_FILES];
} result_files;

/* Finds, before the first boot, whatever would stop the files from being written. `scenario_path`
 * may be NULL. */
bool results_prepare(const result_files *self, const char *scenario_path);

/* Appends an object as text, and takes its reference. */
void results_add_json(json_t *object, buffer *text);

bool results_write(const result_files *self);
void results_free(result_files *self);
#define AUTO_RESULT_FILES __attribute__((cleanup(results_free))) result_files

/* The tables of a forecast, and the last lines of a command's text. */
void results_print_forecast(const forecast *year);
void results_print_ending(const result_files *self, const energy_profile *profile);

#endif
