#include "host/fleet/audit.h"

#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/rows.h"

static json_t *read_page(void *context, page_request page) {
    return fleet_audit_page(context, page);
}

static bool run(const cli_args *args) {
    AUTO_FLEET self = {0};
    return fleet_from_options(args, DB_READ, &self) &&
           rows_print_pages(args, "time\tactor\taction\tsubject\tdetail", "No change is on record.",
                            read_page, &self);
}

static const cli_option options[] = {DB_OPTION, LIMIT_OPTION, CSV_OPTION, {0}};

const cli_command audit_command = {
    .name = "audit",
    .operands = "",
    .summary = "Show every change to a fleet and who made it, the newest first",
    .details = "A command's change is logged under $PQBOOT_AUTHOR, or else under the user's name.",
    .options = options,
    .run = run,
};
