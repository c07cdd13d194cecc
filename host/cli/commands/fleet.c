#include <stdio.h>
#include <string.h>

#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/fleet/blob_store.h"
#include "host/fleet/overview.h"
#include "host/provision/json_file.h"

enum {
    /* libsmartcols keeps every cell until it prints, so a long list is a table after another. */
    ROWS_AT_A_TIME = 1000
};

/* Devices or releases. A table shows some of each row's keys, and JSON and CSV all. */
typedef struct {
    size_t count;
    json_t *(*row)(const fleet_overview *all, size_t index);
    const char *headings; /* keys, as table_new takes them */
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

static void add_row(text_table *table, const char *headings, const json_t *row) {
    for (const char *key = headings; *(key += strspn(key, "\t>")) != '\0';) {
        const size_t length = strcspn(key, "\t");
        AUTO_TEXT cell = cell_text(json_object_getn(row, key, length), true);
        table_cell(table, "%s", cell);
        key += length;
    }
}

static void print_table(const fleet_overview *all, const listing *list) {
    for (size_t first = 0; first < list->count; first += ROWS_AT_A_TIME) {
        AUTO_TABLE table = table_new(2, list->headings);
        for (size_t i = first; i < list->count && i < first + ROWS_AT_A_TIME; i++) {
            AUTO_JSON row = list->row(all, i);
            add_row(&table, list->headings, row);
        }
        output_table(&table);
        output_text("\n");
    }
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
                             "id\tversion\ttrusted\treason\tseen\t>battery\tmode\tthreat\talarm\t"
                             ">release\trollout\twhy"};
    const listing releases = {all->release_count, release_row,
                              ">release\tversion\t>epoch\tstate\t>percent\t>devices\t>updated\t"
                              ">trial\t>untrusted\t>offered\t>waiting\t>reverted\t>dropped\t"
                              ">blocked\t>ahead\tclass"};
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
