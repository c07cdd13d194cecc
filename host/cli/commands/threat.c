#include <string.h>

#include "host/base/names.h"
#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/fleet/describe.h"

static bool read_request(const cli_args *args, threat_request *request) {
    const char *word = args->operands[0];
    const char *device = cli_value(args, "device");
    request->clear = strcasecmp(word, "clear") == 0;
    if (!request->clear && !threat_parse(word, &request->level)) {
        return FAIL(ERROR_INPUT, "'%s' is not low, elevated, high or clear", word);
    }
    if (device != NULL && cli_flag(args, "class")) {
        return FAIL(ERROR_INPUT, "--device and --class exclude each other");
    }
    request->scope = device != NULL            ? SCOPE_DEVICE
                     : cli_flag(args, "class") ? SCOPE_CLASS
                                               : SCOPE_FLEET;
    request->dry_run = cli_flag(args, "dry-run");
    return class_from_options(args, request->product_class);
}

static void print_order(const threat_order *order) {
    json_t *row = threat_json(order);
    const char *level = json_string_value(json_object_get(row, "level"));
    const char *subject = json_string_value(json_object_get(row, "subject"));
    output_text("%-8s  %s%s%s\n", level != NULL ? level : "?",
                json_string_value(json_object_get(row, "scope")), subject != NULL ? " " : "",
                subject != NULL ? subject : "");
    output_json(row);
}

/* `given` is what was just set, or zeros. */
static bool list(fleet *self, const threat_request *given) {
    AUTO_BUFFER found = {0};
    if (!threats_list(self, &found)) {
        return false;
    }
    const threat_order *orders = (const threat_order *)found.data;
    size_t lower = 0;
    for (size_t i = 0; i < found.size / sizeof *orders; i++) {
        print_order(&orders[i]);
        lower += orders[i].scope < given->scope && orders[i].level < given->level;
    }
    if (found.size == 0) {
        output_text("No threat level is set, so each device keeps its own.\n");
    }
    if (lower != 0) {
        output_warning("narrower scopes keep their own, lower level: %zu of those listed", lower);
    }
    return true;
}

static bool run(const cli_args *args) {
    const bool changes = args->operand_count != 0;
    int64_t touched = 0;
    threat_request request = {.touched = &touched};
    AUTO_FLEET self = {0};
    if (!changes &&
        (cli_flag(args, "device") || cli_flag(args, "class") || cli_flag(args, "vendor"))) {
        return FAIL(ERROR_INPUT, "threat needs a LEVEL with --device or --class");
    }
    if ((changes && !read_request(args, &request)) ||
        !fleet_from_options(args, changes ? DB_EXISTING : DB_READ, &self) ||
        (cli_flag(args, "device") &&
         !device_from_argument(&self, cli_value(args, "device"), &request.device)) ||
        (changes && !fleet_set_threat(&self, &request))) {
        return false;
    }
    if (request.dry_run) {
        output_dry_run(touched);
        return true;
    }
    return list(&self, &request);
}

static const cli_option options[] = {
    DB_OPTION,
    {.name = "device",
     .values = "DEVICE",
     .help = "one device: its id, name, folder or identity file"},
    CLASS_OPTION,
    VENDOR_OPTION,
    DRY_RUN_OPTION,
    {0},
};

const cli_command threat_command = {
    .name = "threat",
    .operands = "[LEVEL]",
    .summary = "Set the threat level of a fleet, a class or a device",
    .details =
        "LEVEL is low, elevated, high or clear; without it, the levels are only listed. The\n"
        "narrowest scope applies, at a device's next check-in. A level lowers only a trusted\n"
        "device, and lowers a device's own alarm only if it is set after that was reported.",
    .options = options,
    .run = run,
};
