#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/rows.h"
#include "host/fleet/timeline.h"

typedef struct {
    fleet *fleet;
    device_ref device;
} subject;

static json_t *read_page(void *context, page_request page) {
    subject *self = context;
    return fleet_timeline_page(self->fleet, &self->device, page);
}

static bool run(const cli_args *args) {
    AUTO_FLEET self = {0};
    subject which = {.fleet = &self};
    return fleet_from_options(args, DB_READ, &self) &&
           device_from_argument(&self, args->operands[0], &which.device) &&
           rows_print_pages(args, "time\tversion\tevent\ttext",
                            "Nothing is on record for that device.", read_page, &which);
}

static const cli_option options[] = {DB_OPTION, LIMIT_OPTION, CSV_OPTION, {0}};

const cli_command history_command = {
    .name = "history",
    .operands = "DEVICE",
    .summary = "Show what has happened to a device, the newest first",
    .details = "Give a device by its id, its name, its folder or its identity file. Only changes\n"
               "are recorded, and 'pqboot settings' says for how long.",
    .options = options,
    .run = run,
};
