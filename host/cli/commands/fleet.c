#include <stdio.h>

#include "host/base/output.h"
#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/fleet/blob_store.h"
#include "host/fleet/overview.h"
#include "host/lab/table.h"
#include "host/provision/json_file.h"

/* Devices or releases. A table shows some of each row's keys, and JSON and CSV all. */
typedef struct {
    size_t count;
    json_t *(*row)(const fleet_overview *all, size_t index);
    const char *const *headings; /* keys, after a '>' for those aligned to the right */
} listing;

/* Past the last, each gives a blank one, which has the keys. */
static json_t *device_row(const fleet_overview *all, size_t index) {
    return overview_device(all, index < all->count ? &all->devices[index]
                                                   : &(fleet_device){.revoked = 1});
}

static json_t *release_row(const fleet_overview *all, size_t index) {
    const release_tally blank = {.release = &(fleet_release){0}};
    return overview_release(all, index < all->release_count ? &all->releases[index] : &blank);
}

/* Every cell is a number, hexadecimal digits or one of pqboot's own words. No text from a device or
 * an operator is stored, so no cell can start as a spreadsheet's formula does. */
static char *cell_text(const json_t *value, bool for_table) {
    if (json_is_string(value)) {
        return text_format("%s", json_string_value(value));
    }
    if (json_is_integer(value)) {
        return text_format("%llu", (unsigned long long)json_integer_value(value));
    }
    if (json_is_null(value)) {
        return text_format("%s", for_table ? "-" : "");
    }
    return text_format("%s", json_is_true(value) ? for_table ? "yes" : "true"
                             : for_table         ? "no"
                                                 : "false");
}

static void print_csv_line(json_t *row, bool headings) {
    const char *separator = "";
    for (void *at = json_object_iter(row); at != NULL; at = json_object_iter_next(row, at)) {
        AUTO_TEXT cell = cell_text(json_object_iter_value(at), false);
        printf("%s%s", separator, headings ? json_object_iter_key(at) : cell);
        separator = ",";
    }
    fputs("\r\n", stdout);
    json_decref(row);
}

static void print_table(const fleet_overview *all, const listing *list) {
    AUTO_BUFFER table = {0};
    for (const char *const *heading = list->headings; *heading != NULL; heading++) {
        buffer_printf(&table, "%s%c", *heading, heading[1] != NULL ? '\t' : '\n');
    }
    for (size_t i = 0; i < list->count; i++) {
        AUTO_JSON row = list->row(all, i);
        for (const char *const *heading = list->headings; *heading != NULL; heading++) {
            AUTO_TEXT cell = cell_text(json_object_get(row, *heading + (**heading == '>')), true);
            buffer_printf(&table, "%s%c", cell, heading[1] != NULL ? '\t' : '\n');
        }
    }
    table_print(&table);
}

static void print_summary(const fleet_overview *all) {
    const device_totals totals = overview_totals(all);
    output_text("%zu device%s: %zu trusted, %zu untrusted, %zu not yet seen, %zu revoked; %zu with "
                "an alarm.\n",
                all->count, all->count == 1 ? "" : "s", totals.trusted, totals.untrusted,
                totals.unseen, totals.revoked, totals.alarms);
    if (totals.development != 0) {
        output_text("%zu of them %s for development, with no protected secret.\n",
                    totals.development, totals.development == 1 ? "is" : "are");
    }
}

static void print(const fleet_overview *all, bool releases_only, bool csv) {
    const listing devices = {all->count, device_row,
                             (const char *const[]){"id", "version", "trusted", "reason", "seen",
                                                   ">battery", "mode", "threat", "alarm",
                                                   ">release", "rollout", "why", NULL}};
    const listing releases = {
        all->release_count, release_row,
        (const char *const[]){">release", "version", ">epoch", "state", ">percent", ">devices",
                              ">updated", ">trial", ">untrusted", ">offered", ">waiting",
                              ">reverted", ">dropped", ">blocked", ">ahead", "class", NULL}};
    const listing *list = releases_only ? &releases : &devices;
    if (csv) {
        print_csv_line(list->row(all, list->count), true);
        for (size_t i = 0; i < list->count; i++) {
            print_csv_line(list->row(all, i), false);
        }
    } else if (output_is_json()) {
        for (size_t i = 0; i < list->count; i++) {
            output_json(list->row(all, i));
        }
    } else {
        if (!releases_only && devices.count != 0) {
            print_table(all, &devices);
        }
        if (releases.count != 0) {
            print_table(all, &releases);
        }
        print_summary(all);
    }
}

static bool run(const cli_args *args) {
    if (cli_flag(args, "csv") && output_is_json()) {
        return FAIL(ERROR_INPUT, "--csv and --json exclude each other");
    }
    AUTO_FLEET self = {0};
    AUTO_OVERVIEW all = {0};
    if (!fleet_open(&self, cli_value(args, "db"), DB_READ) || !releases_check(&self) ||
        !overview_take(&all, &self)) {
        return false;
    }
    for (size_t i = 0; i < self.release_count; i++) {
        AUTO_TEXT damage = release_damage_text(&self.releases[i]);
        if (damage != NULL) {
            output_warning("%s", damage);
        }
    }
    print(&all, cli_flag(args, "releases"), cli_flag(args, "csv"));
    return true;
}

static const cli_option options[] = {
    DB_OPTION,
    {.name = "releases", .help = "list the releases and their progress, not the devices"},
    {.name = "csv", .help = "print CSV, with every column"},
    {0},
};

const cli_command fleet_command = {
    .name = "fleet",
    .operands = "",
    .summary = "Show a fleet's devices and the progress of its releases",
    .details =
        "A device is shown as it was at its last check-in. It counts as updated once it has\n"
        "attested a confirmed boot of the release.",
    .options = options,
    .run = run,
};
