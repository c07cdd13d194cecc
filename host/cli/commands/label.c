#include <inttypes.h>

#include "host/base/decode.h"
#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/fleet/label_file.h"

static bool apply(const cli_args *args, fleet *self, const label_change *changes, size_t count) {
    const bool dry_run = cli_flag(args, "dry-run");
    int64_t touched = 0;
    if (!fleet_label(self, &(label_request){changes, count, dry_run}, &touched)) {
        return false;
    }
    output_text("%s %" PRId64 " device%s", dry_run ? "Would label" : "Labelled", touched,
                touched == 1 ? "" : "s");
    output_text((size_t)touched != count ? "; %zu unchanged.\n" : ".\n", count - (size_t)touched);
    output_json(json_pack("{sI sI}", "labelled", (json_int_t)touched, "unchanged",
                          (json_int_t)count - touched));
    return true;
}

static bool label_from_file(const cli_args *args, fleet *self, const char *path) {
    AUTO_BUFFER text = {0};
    AUTO_LABEL_FILE file = {0};
    return text_read(path, LABEL_FILE_MAX, &text) &&
           label_file_parse(&file, self, path, (const char *)text.data) &&
           apply(args, self, file.changes, file.count);
}

static bool label_operands(const cli_args *args, fleet *self) {
    AUTO_TEXT added = tags_from_options(args, "tag");
    AUTO_TEXT removed = tags_from_options(args, "untag");
    AUTO_BUFFER changes = {0};
    for (size_t i = 0; i < args->operand_count; i++) {
        label_change change = {.name = cli_value(args, "name"),
                               .clears_tags = cli_flag(args, "no-tags"),
                               .remove = removed,
                               .add = added};
        if (!device_from_argument(self, args->operands[i], &change.device)) {
            return false;
        }
        buffer_append(&changes, &change, sizeof change);
    }
    return apply(args, self, (const label_change *)changes.data, args->operand_count);
}

static bool run(const cli_args *args) {
    const char *path = cli_value(args, "csv");
    const bool changes = cli_flag(args, "name") || cli_flag(args, "tag") ||
                         cli_flag(args, "untag") || cli_flag(args, "no-tags");
    if (path != NULL ? changes || args->operand_count != 0 : !changes || args->operand_count == 0) {
        return FAIL(ERROR_INPUT, "label takes devices with --name, --tag, --untag or --no-tags, or "
                                 "else only --csv FILE");
    }
    AUTO_FLEET self = {0};
    return fleet_from_options(args, DB_EXISTING, &self) &&
           (path != NULL ? label_from_file(args, &self, path) : label_operands(args, &self));
}

static const cli_option options[] = {
    DB_OPTION,
    {.name = "name", .values = "NAME", .help = "their name; '' takes it away"},
    {.name = "tag", .values = "TAG", .help = "add a tag", .use = CLI_REPEATED},
    {.name = "untag", .values = "TAG", .help = "take a tag away", .use = CLI_REPEATED},
    {.name = "no-tags", .help = "first take all their tags away"},
    {.name = "csv", .values = "FILE", .help = "take devices, names and tags from a table"},
    DRY_RUN_OPTION,
    {0},
};

const cli_command label_command = {
    .name = "label",
    .operands = "[DEVICE...]",
    .summary = "Name and tag devices",
    .details =
        "Give a device by its id, its name, its folder or its identity file. A table has the\n"
        "headings id, name and tags, or any two of them. Its cells replace what a device\n"
        "had, and an empty one changes nothing.",
    .options = options,
    .run = run,
};
