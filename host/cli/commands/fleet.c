#include <inttypes.h>

#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/cli/rows.h"
#include "host/fleet/blob_store.h"
#include "host/fleet/describe.h"
#include "host/fleet/device_search.h"
#include "host/fleet/overview.h"
#include "host/provision/json_file.h"

#define DEVICE_HEADINGS                                                                            \
    "id\tversion\ttrusted\treason\tseen\t>battery\tmode\tthreat\talarm\t>release\trollout\twhy\t"  \
    "name\ttags"
#define RELEASE_HEADINGS                                                                           \
    ">release\tversion\t>epoch\tstate\t>percent\t>devices\t>updated\t>trial\t>untrusted\t"         \
    ">offered\t>waiting\t>reverted\t>dropped\t>crashing\t>silent\t>blocked\t>ahead\tclass\ttags"

static bool read_filter(const cli_args *args, device_filter *filter) {
    static const char *const keys[FILTER_COUNT] = {
#define FILTER_KEY(symbol, key, values, help) key,
        DEVICE_FILTERS(FILTER_KEY)
#undef FILTER_KEY
    };
    for (size_t i = 0; i < FILTER_COUNT; i++) {
        const char *value = cli_value(args, keys[i]);
        if (value != NULL && !device_filter_set(filter, keys[i], value)) {
            return false;
        }
    }
    if (filter->given != 0 && (cli_flag(args, "releases") || cli_flag(args, "summary"))) {
        return FAIL(ERROR_INPUT, "filters choose devices, so not with --releases or --summary");
    }
    return class_from_options(args, filter->product_class);
}

static bool print_devices(fleet *self, const device_filter *filter, row_printer printer) {
    AUTO_DEVICE_SEARCH search = {0};
    AUTO_JSON blank = device_json_blank();
    size_t count = 0;
    if (!device_search_begin(&search, self, filter)) {
        return false;
    }
    rows_print_headings(&printer, blank);
    while (!search.ended) {
        AUTO_JSON rows = json_array();
        if (!device_search_next(&search, PAGE_MOST, rows)) {
            return false;
        }
        rows_print(&printer, rows);
        count += json_array_size(rows);
    }
    if (filter->given != 0 && !printer.is_csv) {
        output_text("%zu device%s.\n", count, count == 1 ? " matches" : "s match");
    }
    return true;
}

static void print_troubles(const json_t *release) {
    const json_t *reasons = json_object_get(release, "reasons");
    const char *state = json_string_value(json_object_get(release, "state"));
    const json_int_t number = json_integer_value(json_object_get(release, "release"));
    if (strcmp(state, "halted") != 0) {
        return;
    }
    output_text("Release %lld is halted; 'pqboot release --db DB %lld --resume' lets it go on.\n",
                number, number);
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        const json_t *each = json_array_get(reasons, i);
        const char *why = json_string_value(json_object_get(each, "explanation"));
        output_text("  %lld %s%s%s\n", json_integer_value(json_object_get(each, "devices")),
                    json_string_value(json_object_get(each, "kind")), why != NULL ? ": " : "",
                    why != NULL ? why : "");
    }
}

static bool print_releases(fleet *self, row_printer printer) {
    AUTO_JSON blank = release_json(self, &(release_progress){.release = &(fleet_release){0}});
    AUTO_JSON rows = blank != NULL ? fleet_all_releases(self) : NULL;
    if (rows == NULL) {
        return false;
    }
    printer.headings = RELEASE_HEADINGS;
    rows_print_headings(&printer, blank);
    rows_print(&printer, rows);
    for (size_t i = 0; !printer.is_csv && i < json_array_size(rows); i++) {
        print_troubles(json_array_get(rows, i));
    }
    return true;
}

static bool print_totals(fleet *self) {
    device_totals totals;
    if (!fleet_totals(self, &totals)) {
        return false;
    }
    const int64_t *trust = totals.trust;
    const int64_t *troubles = totals.troubles;
    output_text("%" PRId64 " device%s: %" PRId64 " trusted, %" PRId64 " untrusted, %" PRId64
                " not yet seen, %" PRId64 " revoked; %" PRId64 " with an alarm.\n",
                totals.devices, totals.devices == 1 ? "" : "s", trust[TRUST_TRUSTED],
                trust[TRUST_UNTRUSTED], trust[TRUST_UNSEEN], trust[TRUST_REVOKED],
                troubles[TROUBLE_ALARM]);
    if (troubles[TROUBLE_CRASHING] + troubles[TROUBLE_SILENT] != 0) {
        output_text("%" PRId64 " crashing and %" PRId64 " silent; --attention lists them.\n",
                    troubles[TROUBLE_CRASHING], troubles[TROUBLE_SILENT]);
    }
    if (totals.development != 0) {
        output_text("%" PRId64 " of them %s for development, with no protected secret.\n",
                    totals.development, totals.development == 1 ? "is" : "are");
    }
    if (totals.lost_ratchets != 0) {
        output_text("%" PRId64 " with a lost ratchet, whose secret would open past check-ins.\n",
                    totals.lost_ratchets);
    }
    return true;
}

static bool print_summary(fleet *self, row_printer printer) {
    if (printer.is_csv) {
        return FAIL(ERROR_INPUT, "--csv and --summary exclude each other");
    }
    AUTO_JSON overview = fleet_overview(self);
    if (overview == NULL || output_is_json()) {
        output_json(json_incref(overview));
        return overview != NULL;
    }
    const json_t *releases = json_object_get(overview, "releases");
    rows_print(&(row_printer){.headings = "version\t>devices"},
               json_object_get(overview, "versions"));
    rows_print(&(row_printer){.headings = RELEASE_HEADINGS}, releases);
    for (size_t i = 0; i < json_array_size(releases); i++) {
        print_troubles(json_array_get(releases, i));
    }
    return print_totals(self);
}

static bool warn_of_damage(fleet *self) {
    if (!releases_check(self)) {
        return false;
    }
    for (size_t i = 0; i < self->release_count; i++) {
        AUTO_TEXT damage = release_damage_text(&self->releases[i]);
        if (damage != NULL) {
            output_warning("%s", damage);
        }
    }
    return true;
}

static bool run(const cli_args *args) {
    AUTO_FLEET self = {0};
    device_filter filter = {0};
    row_printer printer;
    if (!rows_begin(&printer, args, DEVICE_HEADINGS) || !read_filter(args, &filter) ||
        !fleet_from_options(args, DB_READ, &self)) {
        return false;
    }
    if (cli_flag(args, "summary")) {
        return print_summary(&self, printer);
    }
    const bool releases_only = cli_flag(args, "releases");
    const bool whole = !printer.is_csv && !output_is_json() && filter.given == 0;
    return (filter.given != 0 || warn_of_damage(&self)) &&
           (releases_only || print_devices(&self, &filter, printer)) &&
           (!(releases_only || whole) || print_releases(&self, printer)) &&
           (!whole || print_totals(&self));
}

static const cli_option options[] = {
    DB_OPTION,
    {.name = "releases", .help = "list the releases and their progress, not the devices"},
    {.name = "summary", .help = "show only totals, versions and the latest releases"},
    CSV_OPTION,
#define FILTER_OPTION(symbol, key, value, words)                                                   \
    {.name = (key), .values = (value), .help = (words)},
    DEVICE_FILTERS(FILTER_OPTION) VENDOR_OPTION,
#undef FILTER_OPTION
    {0},
};

const cli_command fleet_command = {
    .name = "fleet",
    .operands = "",
    .summary = "Show a fleet's devices and the progress of its releases",
    .details =
        "A device is shown as it was at its last check-in. It counts as updated once it has\n"
        "attested a confirmed boot of the release, and while it neither crashes nor is silent.",
    .options = options,
    .run = run,
};
